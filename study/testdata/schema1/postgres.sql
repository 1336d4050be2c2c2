-- What pg_dump --inserts wrote, less its comments and settings. The lease is short, as a restart of the server renews it.
CREATE TABLE public.bolab_leases (
    study bigint NOT NULL,
    owner text NOT NULL,
    process text NOT NULL,
    renewed bigint NOT NULL,
    expires bigint NOT NULL
);
CREATE TABLE public.bolab_receipts (
    study bigint NOT NULL,
    writer bigint NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE public.bolab_schema (
    version integer NOT NULL
);
CREATE TABLE public.bolab_studies (
    id bigint NOT NULL,
    name text NOT NULL,
    revision bigint NOT NULL,
    header text NOT NULL
);
CREATE TABLE public.bolab_trials (
    study bigint NOT NULL,
    number integer NOT NULL,
    revision bigint NOT NULL,
    state text NOT NULL,
    parameters text NOT NULL,
    outcomes text NOT NULL,
    note bytea NOT NULL,
    origin text NOT NULL,
    place integer NOT NULL,
    rerun integer NOT NULL,
    continues integer NOT NULL,
    owner text NOT NULL,
    started bigint NOT NULL,
    ended bigint NOT NULL,
    add_key bigint NOT NULL,
    ask_key bigint NOT NULL
);
CREATE TABLE public.bolab_versions (
    study bigint NOT NULL,
    revision bigint NOT NULL,
    serial integer NOT NULL,
    trial integer NOT NULL,
    state text NOT NULL,
    parameters text NOT NULL,
    outcomes text NOT NULL,
    note bytea NOT NULL,
    replaced bigint NOT NULL
);
INSERT INTO public.bolab_leases VALUES (4450417860712518831, 'lrlrt2w66rsx', '{"host":"node7","machine":"0123456789abcdef0123456789abcdef","boot":"01234567-89ab-cdef-0123-456789abcdef","namespace":"pid:[4026531836]","pid":2601,"start":"2141806"}', 1735735803014649, 1735735803014650);
INSERT INTO public.bolab_receipts VALUES (4450417860712518831, 7301986524417730281, 1);
INSERT INTO public.bolab_schema VALUES (1);
INSERT INTO public.bolab_studies VALUES (4450417860712518831, 'lab', 1, '{"seed":"17776771840403071454","goals":{"loss":"minimize","yield":"maximize"},"method":"1457e396348edf24ce5d9afc6e341939","method_state":"eyJtb2RlbHMiOnsiMCI6IkVRQUFBQUFBQUFEM3J2bXRSU3NMNFJQd2lSS1VaT08vdWhFbnJLeCs0RDhXbUZGQjNaVGFQeHZnUG1wQ2xlRS9BUXl6U0ZqTy9UK2lINHZXVjFET1A3STRyaFR5NDlnL0haaHUycXBmK2orc2Yxd0VPQVVTd05pNkFhZUlEK20vb0FOcjh3RlQ4eisxcnFicHhKVHd2OXZVV0FvQUFCakFXa2tLSnY1WWtMOUFwcUV3a2I5SHY0QnVrdTNPMm5RLzhIVWNiVS92VTcra1JqMi9ELzV3dnovMnJWaGtLMHkvMlM2Qm9BUThTNzlXYUJCWU41dHd2NHBPaXRzek0ycy84MFNZZ0RkN1F6LzB6Mmo0NnhoRnYyeC9WTk9NVjNBL1cxRnhienFQKzc5RnZHU01zcUh6UHc9PSIsIjEiOiJFUUFBQUFBQUFBRFE1TzdDeEg4bldERy9GYkozRnZRL2R6SU1ocG91K3o5VmprUFY1MXJUdjVraGE0aXdHZmMvdHpTZjZqczhCMEJTcm9QYlFHYnRQeHlIQkJlVUNLMC96M2YyRXdDS0FrQklzNmdpQVBzaHdBQUFBQUFBQUFBQW5lUUs1UGI2NmorT1h3SXNveEhzdjNxWkdQWHBpeUxBOEh6QzNWVWdlTDgvVU9xY2sxaGdQMWN1QnNPS0JIRS8vWm5nQzV5cVpiK3JIM3JMZTN4UXY2aStVUkk3L21PL1ltN3c3bTBzbnorSnl2QXQzTXVOdjFwUHB2TWNJMzIvZTdkYnVmUkRaVC9SOVBWV09qTnh2eEZwV2lKd1RrZS9zS3ltMlF4S0JjQW9zSWdpWEtZQXdBPT0iLCIyIjoiRUFBQUFBQUFBQURLTFc3U1FNdGRhOER3RmZBY0Mray8wNWZWNVNqeTlEK29qQ3JhcmV2RFAvZ2x4S3Y3UU4yL0hWaDdvblNIQWtBTGNGaEJ0Y1BiUHhHSll0dGM2d05BUmhxclUzZU8vVDlDWGxwZ01DVWt3Qi9BTHgvbGYvTy95R3c1bXByYTFEL2RFRjc4cU9ma3YyYTJWNzc1bnlQQWZhWFJLN094bEwvUVpqTkV3cU15UHhyOGRHUXBqMkMvZTBxMFVWU21nTDhqaDdIZzE1cG1Qd3JGNnc3dEVXbS9PQTk4RjFVaEU3OUE1MGxyRVVLUlA4eWQwZUJ1SmFzL2hudng0TTdoaDc4TE1EQW9nQStldjF4TTJXWWlnc2Mvd1c2QTRkMWtCOEIzYzcwQzFGMEZ3QT09IiwiMyI6IkV3QUFBQUFBQUFCSjFZTGpCVUJyR3hIc3NRNU5JL1MvSlQ2cVQ5S203RDhrSldDS3VuSGdQNEY1dDMyaE05VS9MVGxYS1pobDVyOTZPYmhTN1IvV3YwaUIxR1laL2dWQXFXNkdEZU5YN3orZE5hMnFhZzRqd0FBQUFBQUFBQUFBZU9EZzhFQlM3VDlSVWFQNDdXbm52OE9hdnJqenF5TEFpUnVhWWFRU3NiOFk4RS9oUm5hd3YyTnRDTzR3OVc4L2g5cjAxZGx2ZmI5cnVTMVVCQXhwUDFNdHJXUFhJVksvSlBpUnRDKzFkTDlOUkFlTmxyTjNQejhqV0IwYWpVNC9Qby9mREViTkpqOG8xM2MxTDNScXY0S0xaSC9NdjFrL2hIaFQ1K2tIQjhCYys2SFFrWW9Id0E9PSJ9fQ==","files":["bec5d6f81f72d4d6","166d806c2aa1d230","7fe623d119188773"],"source":"/srv/lab/lab.yaml on node7","totals":{"revision":1,"file":"7fe623d119188773 0.1.0","trials":24,"places":23,"complete":17,"feasible":14}}');
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 1, 1, 'complete', '{"cure (°C)":0.1,"epochs":9,"layers":2,"rate":0.30000000000000004,"solver":"1.10","width":64}', '{"cost":9,"latency":3,"loss":5e-324,"loss_se":0.5,"yield":20}', '\x6d6973726561642c202274776963652220c2b1', 'given', 1, 0, 0, '', 0, 1735735431632492, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 2, 1, 'retracted', '{"cure (°C)":0.1,"epochs":9,"layers":3,"momentum":0.9,"rate":0.001,"solver":"no","width":128}', '{"cost":9,"latency":5,"loss":2,"yield":1e+308}', '\x6120747970696e67206572726f72', 'given', 2, 0, 0, '', 0, 1735735431676061, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 3, 1, 'failed', '{"cure (°C)":0.1,"epochs":1,"layers":1,"rate":1,"solver":"=1+1","width":64}', '{}', '\x', 'given', 3, 0, 0, '', 0, 1735735431756681, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 4, 1, 'complete', '{"cure (°C)":0.25,"epochs":9,"layers":8,"momentum":0.5,"rate":2,"solver":"no","width":512}', '{"cost":9,"latency":35,"latency_se":2,"loss":0.5,"yield":90}', '\x', 'given', 4, 0, 0, '', 0, 1735735431797134, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 5, 1, 'complete', '{"cure (°C)":0,"epochs":9,"layers":4,"rate":0.01,"solver":"=1+1","width":64}', '{"cost":9,"loss":0.75,"yield":45}', '\x', 'given', 5, 0, 0, '', 0, 1735735431797134, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 6, 1, 'complete', '{"cure (°C)":0.5,"epochs":9,"layers":5,"rate":0.02,"solver":"1.10","width":128}', '{"cost":9,"latency":12.8,"latency_se":0.25,"loss":1.5,"yield":55}', '\x', 'given', 6, 0, 0, '', 0, 1735735431797134, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 7, 1, 'complete', '{"cure (°C)":0.5,"epochs":1,"layers":6,"rate":0.01,"solver":"1.10","width":64}', '{"cost":1,"latency":7.68,"loss":1.75,"loss_se":0.05,"yield":61}', '\x', 'suggested', 7, 0, 0, 'jcyjs5vcc7rl', 1735735431898693, 1735735432145321, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 8, 1, 'complete', '{"cure (°C)":0.2,"epochs":1,"layers":7,"rate":0.010189207444213227,"solver":"1.10","width":128}', '{"cost":1,"latency":17.92,"loss":1.4582,"loss_se":0.05,"yield":71}', '\x', 'suggested', 8, 0, 0, 'jcyjs5vcc7rl', 1735735432258766, 1735735432501162, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 9, 1, 'failed', '{"cure (°C)":0.2,"epochs":1,"layers":7,"momentum":0.5,"rate":0.010368401372376213,"solver":"no","width":64}', '{}', '\x657869742073746174757320330a6f7574206f66206d656d6f72792020efbfbd', 'suggested', 9, 0, 0, 'jcyjs5vcc7rl', 1735735432582461, 1735735432870549, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 10, 1, 'complete', '{"cure (°C)":0.2,"epochs":1,"layers":7,"rate":0.010458686140964783,"solver":"1.10","width":128}', '{"cost":1,"latency":17.92,"loss":1.4699,"loss_se":0.05,"yield":71}', '\x', 'suggested', 10, 0, 0, 'jcyjs5vcc7rl', 1735735432954816, 1735735433217452, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 11, 1, 'complete', '{"cure (°C)":0.2,"epochs":3,"layers":7,"rate":0.010458686140964783,"solver":"1.10","width":128}', '{"cost":2,"latency":17.92,"loss":0.8032,"loss_se":0.05,"yield":73}', '\x', 'suggested', 11, 0, 10, 'jcyjs5vcc7rl', 1735735433221648, 1735735433474984, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 12, 1, 'complete', '{"cure (°C)":0.3,"epochs":1,"layers":8,"rate":0.011731191056941549,"solver":"1.10","width":128}', '{"cost":1,"latency":20.48,"loss":1.6242,"loss_se":0.05,"yield":81}', '\x', 'suggested', 12, 0, 0, 'jcyjs5vcc7rl', 1735735433584049, 1735735433879903, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 13, 1, 'complete', '{"cure (°C)":0.4,"epochs":1,"layers":8,"rate":0.01145021041516123,"solver":"1.10","width":64}', '{"cost":1,"latency":10.24,"loss":1.7123,"loss_se":0.05,"yield":81}', '\x', 'suggested', 13, 0, 0, 'jcyjs5vcc7rl', 1735735433966553, 1735735434274539, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 14, 1, 'complete', '{"cure (°C)":0.3,"epochs":1,"layers":8,"rate":0.013742507882570212,"solver":"=1+1","width":64}', '{"cost":1,"latency":10.24,"loss":1.7071,"loss_se":0.05,"yield":81}', '\x', 'suggested', 14, 0, 0, 'jcyjs5vcc7rl', 1735735434375630, 1735735434654482, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 15, 1, 'complete', '{"cure (°C)":0.3,"epochs":3,"layers":8,"rate":0.013742507882570212,"solver":"=1+1","width":64}', '{"cost":2,"latency":10.24,"loss":1.0405,"loss_se":0.05,"yield":83}', '\x', 'suggested', 15, 0, 14, 'jcyjs5vcc7rl', 1735735434663309, 1735735434954889, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 16, 1, 'complete', '{"cure (°C)":0.1,"epochs":1,"layers":7,"rate":0.014460121677235926,"solver":"1.10","width":128}', '{"cost":1,"latency":17.92,"loss":1.5358,"loss_se":0.05,"yield":71}', '\x', 'suggested', 16, 0, 0, 'jcyjs5vcc7rl', 1735735435047975, 1735735435359669, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 17, 1, 'complete', '{"cure (°C)":0.5,"epochs":1,"layers":8,"rate":0.025462000324958028,"solver":"=1+1","width":64}', '{"cost":1,"latency":10.24,"loss":2.3206,"loss_se":0.05,"yield":81}', '\x', 'suggested', 17, 0, 0, 'jcyjs5vcc7rl', 1735735435440660, 1735735435721312, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 18, 1, 'complete', '{"cure (°C)":0,"epochs":1,"layers":8,"rate":0.008233291579916119,"solver":"1.10","width":64}', '{"cost":1,"latency":10.24,"loss":1.1727,"loss_se":0.05,"yield":81}', '\x', 'suggested', 18, 0, 0, 'jcyjs5vcc7rl', 1735735435818603, 1735735436088563, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 19, 1, 'complete', '{"cure (°C)":0.4,"epochs":3,"layers":8,"rate":0.01145021041516123,"solver":"1.10","width":64}', '{"cost":2,"latency":10.24,"loss":1.0456,"loss_se":0.05,"yield":83}', '\x', 'suggested', 19, 0, 13, 'jcyjs5vcc7rl', 1735735436099263, 1735735436365797, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 20, 1, 'complete', '{"cure (°C)":0.2,"epochs":9,"layers":7,"rate":0.010458686140964783,"solver":"1.10","width":128}', '{"cost":6,"latency":17.92,"loss":0.581,"loss_se":0.05,"yield":79}', '\x', 'suggested', 20, 0, 11, 'jcyjs5vcc7rl', 1735735436376280, 1735735436674119, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 21, 1, 'lost', '{"cure (°C)":0,"epochs":1,"layers":8,"rate":0.03554383754786753,"solver":"1.10","width":64}', '{}', '\x696e746572727570746564', 'suggested', 0, 22, 0, 'iap7mycpiyyh', 1735735437072295, 0, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 22, 1, 'pending', '{"cure (°C)":0,"epochs":1,"layers":8,"rate":0.03554383754786753,"solver":"1.10","width":64}', '{}', '\x72756e73206c6f737420747269616c20323120616761696e', 'suggested', 21, 0, 0, 'lrlrt2w66rsx', 1735735803014649, 0, 0, 0);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 23, 1, 'pending', '{"cure (°C)":0,"epochs":1,"layers":8,"rate":0.003994813260516979,"solver":"1.10","width":64}', '{}', '\x', 'suggested', 22, 0, 0, '', 1735735803359573, 0, 0, 218077569609286611);
INSERT INTO public.bolab_trials VALUES (4450417860712518831, 24, 1, 'pending', '{"cure (°C)":0.4,"epochs":9,"layers":1,"momentum":0.25,"rate":0.5,"solver":"no","width":512}', '{}', '\x7472792074686973206e657874', 'queued', 23, 0, 0, '', 0, 0, 952789484223472472, 0);
INSERT INTO public.bolab_versions VALUES (4450417860712518831, 1, 0, 1, 'complete', '{"cure (°C)":0.1,"epochs":9,"layers":2,"rate":0.30000000000000004,"solver":"1.10","width":64}', '{"cost":9,"latency":3,"loss":1,"yield":20}', '\x', 1735735431655845);
INSERT INTO public.bolab_versions VALUES (4450417860712518831, 1, 1, 2, 'complete', '{"cure (°C)":0.1,"epochs":9,"layers":3,"momentum":0.9,"rate":0.001,"solver":"no","width":128}', '{"cost":9,"latency":5,"loss":2,"yield":1e+308}', '\x', 1735735431722069);
ALTER TABLE ONLY public.bolab_leases
    ADD CONSTRAINT bolab_leases_pkey PRIMARY KEY (study, owner);
ALTER TABLE ONLY public.bolab_receipts
    ADD CONSTRAINT bolab_receipts_pkey PRIMARY KEY (study, writer);
ALTER TABLE ONLY public.bolab_studies
    ADD CONSTRAINT bolab_studies_name_key UNIQUE (name);
ALTER TABLE ONLY public.bolab_studies
    ADD CONSTRAINT bolab_studies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bolab_trials
    ADD CONSTRAINT bolab_trials_pkey PRIMARY KEY (number, study);
ALTER TABLE ONLY public.bolab_versions
    ADD CONSTRAINT bolab_versions_pkey PRIMARY KEY (study, revision, serial);
CREATE INDEX bolab_trials_by_revision ON public.bolab_trials USING btree (study, revision);
ALTER TABLE ONLY public.bolab_leases
    ADD CONSTRAINT bolab_leases_study_fkey FOREIGN KEY (study) REFERENCES public.bolab_studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bolab_receipts
    ADD CONSTRAINT bolab_receipts_study_fkey FOREIGN KEY (study) REFERENCES public.bolab_studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bolab_trials
    ADD CONSTRAINT bolab_trials_study_fkey FOREIGN KEY (study) REFERENCES public.bolab_studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bolab_versions
    ADD CONSTRAINT bolab_versions_study_fkey FOREIGN KEY (study) REFERENCES public.bolab_studies(id) ON DELETE CASCADE;
