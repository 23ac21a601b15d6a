FROM python:3.13-slim
RUN pip install --no-cache-dir uv && useradd --create-home desk
USER desk
WORKDIR /home/desk

# The dependencies first, so that a change to the code does not install them again.
COPY --chown=desk pyproject.toml uv.loc[k] ./
RUN uv sync --no-dev --no-cache
COPY support_desk support_desk

ENV PATH="/home/desk/.venv/bin:$PATH"
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["python", "-m", "support_desk", "--host", "0.0.0.0"]
