# A LiteLLM gateway that lets a class use your provider's key without seeing it. See docs/hosting.md.
model_list:
  - model_name: class
    litellm_params:
      model: os.environ/PROVIDER_MODEL
      api_key: os.environ/PROVIDER_KEY

general_settings:
  master_key: os.environ/GATEWAY_ADMIN_KEY
  custom_auth: hooks.authenticate

litellm_settings:
  callbacks: hooks.budget
  # Otherwise a request could ask not to be counted.
  global_disable_no_log_param: true
