# A Render Blueprint. README.md in this folder gives the steps.
services:
  - type: web
    name: knowledge-assistant
    runtime: python
    plan: standard # the smaller plans have 512 MB, which is too little
    buildCommand: pip install uv && uv sync --package knowledge-assistant --extra providers
    startCommand: .venv/bin/knowledge-assistant --host 0.0.0.0 --port $PORT
    healthCheckPath: /_stcore/health
    disk: # all else is wiped at each deploy
      name: data
      mountPath: /var/data
      sizeGB: 2
    envVars:
      - key: PYTHON_VERSION
        value: 3.11.7
      - key: WORKSHOP_HOME
        value: /var/data/workshop
      - key: HF_HOME
        value: /var/data/models
      # With sync: false, Render asks for the value, and it never enters the repository.
      - key: KNOWLEDGE_PASSWORD
        sync: false
      - key: WORKSHOP_MODEL
        sync: false
      - key: WORKSHOP_API_KEY
        sync: false
