# Five scikit-learn tuning tasks with mixed parameters.
# They and the peers need Python with: pip install "./python[sklearn,optuna-gp,smac]"
seeds: 5
budget: 30
problems:
  - {plugin: tuning, name: svr_diabetes}
  - {plugin: tuning, name: boosting_diabetes}
  - {plugin: tuning, name: mlp_wine}
  - {plugin: tuning, name: sgd_cancer}
  - {plugin: tuning, name: knn_digits}
methods:
  default: {}
  random: {optimizer: random}
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
  optuna-tpe: {optimizer: {plugin: ../python/peers, name: optuna-tpe}}
  smac-rf: {optimizer: {plugin: ../python/peers, name: smac-rf}}
