# serve run deploy/ray-serve.yaml      on this machine
# serve deploy deploy/ray-serve.yaml   on a running cluster
#
# Every node needs docnmt[ray] installed. Put DOCNMT_DATABASE_URL and DOCNMT_API_KEYS in each node's environment
# before Ray starts, since Ray's dashboard shows this file.
http_options:
  host: 127.0.0.1
  port: 8000
logging_config:
  enable_access_log: false  # Ray's has each request's path, which can hold a download's token

applications:
  - name: docnmt
    import_path: app.cluster:application
    runtime_env:
      env_vars:
        DOCNMT_LOG_FORMAT: json
    deployments:
      - name: docnmt
        ray_actor_options:
          num_cpus: 1  # a replica uses this many threads
          num_gpus: 0  # 1 gives each replica a GPU, and 0.5 puts two on one
        autoscaling_config:
          min_replicas: 2
          max_replicas: 8
          target_ongoing_requests: 16  # enough to fill a replica's batches
