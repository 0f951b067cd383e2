# In this folder:
#   gemello serve --port 9341 --token-file token &
#   prometheus --config.file prometheus.yml --web.listen-address 127.0.0.1:9090
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: gemello
    authorization:
      credentials_file: token
    static_configs:
      - targets: ["127.0.0.1:9341"]
