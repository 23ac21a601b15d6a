# A LiteLLM gateway that lets a class use your provider's key without seeing it. See docs/hosting.md.
model_list:
  - model_name: class
    litellm_params:
      model: os.environ/PROVIDER_MODEL
      api_key: os.environ/PROVIDER_KEY
      # In US dollars, for the whole class. The count starts again when the gateway does.
      max_budget: 20
      budget_duration: 1d

general_settings:
  master_key: os.environ/GATEWAY_ADMIN_KEY
  custom_auth: hooks.authenticate

litellm_settings:
  callbacks: hooks.budget_message
