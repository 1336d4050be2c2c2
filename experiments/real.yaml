# Tasks from real training runs and real laboratories. The data are other people's, and are not in the
# repository: docs/problems.md says what to put in experiments/data. The plugins need Python with:
#
#   pip install "./python[yahpo,optuna-gp]"
seeds: 10
budget: 50
problems:
  - {plugin: ../python/yahpo, name: lcbench, instance: 3945, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 34539, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 126026, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 146212, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 167149, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 167168, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 167184, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 168329, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 168868, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: lcbench, instance: 189873, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 12, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 1501, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 40499, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 31, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 1067, data: data/yahpo_data}
  - {plugin: ../python/yahpo, name: rbv2_xgboost, instance: 1489, data: data/yahpo_data}
  - {table: data/lab/buchwald_a.csv, objectives: {yield: maximize}}
  - {table: data/lab/buchwald_b.csv, objectives: {yield: maximize}}
  - {table: data/lab/buchwald_c.csv, objectives: {yield: maximize}}
  - {table: data/lab/perovskites.csv, objectives: {hse_gap: minimize}}
  - {table: data/lab/redoxmers.csv, inputs: [r1_label, r3_label, r4_label, r5_label], objectives: {abs_lam_diff: minimize}}
  - {table: data/lab/alkox.csv, objectives: {conversion: maximize}}
  - {table: data/lab/suzuki.csv, objectives: {yield: maximize}}
  - {table: data/lab/colors_bob.csv, objectives: {difference_to_green: minimize}}
  - {table: data/lab/agnp.csv, objectives: {spectrum_score: maximize}}
methods:
  default: {}
  random: random
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
