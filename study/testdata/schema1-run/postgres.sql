-- What pg_dump --inserts wrote, less its comments, its settings and the file's true folder and host.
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
INSERT INTO public.bolab_schema VALUES (1);
INSERT INTO public.bolab_studies VALUES (9042783745473185587, 'lab', 1, '{"seed":"1001","goals":{"y":"minimize"},"method":"7bc669ed232121a49e685b4c8269cc8a","method_state":"e30=","files":["6f95f6f0f78cfbb7","918a754c81bfd91d","40008eb1e3be3ceb"],"source":"/srv/lab/lab.yaml on node7","totals":{"revision":9,"file":"40008eb1e3be3ceb 0.1.0","trials":4,"places":4,"complete":3,"feasible":3}}');
INSERT INTO public.bolab_trials VALUES (9042783745473185587, 1, 1, 'complete', '{"x":0.16414897289478791,"epochs":1}', '{"y":0.16414897289478791}', '\x', 'suggested', 1, 0, 0, 'lufm5scix4hs', 1799080519508564, 1799080519571078, 0, 0);
INSERT INTO public.bolab_trials VALUES (9042783745473185587, 2, 1, 'complete', '{"x":0.0011171123387971882,"epochs":1}', '{"y":0.0011171123387971882}', '\x', 'suggested', 2, 0, 0, 'lufm5scix4hs', 1799080519584941, 1799080519592783, 0, 0);
INSERT INTO public.bolab_trials VALUES (9042783745473185587, 3, 1, 'complete', '{"x":0.6432440355343029,"epochs":1}', '{"y":0.6432440355343029}', '\x', 'suggested', 3, 0, 0, 'lufm5scix4hs', 1799080519596540, 1799080519631524, 0, 0);
INSERT INTO public.bolab_trials VALUES (9042783745473185587, 4, 1, 'lost', '{"x":0.0011171123387971882,"epochs":3}', '{}', '\x696e746572727570746564', 'suggested', 4, 0, 2, 'lufm5scix4hs', 1799080519667186, 0, 0, 0);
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
