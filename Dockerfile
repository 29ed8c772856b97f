FROM python:3.12-slim

ENV PORT=8501 \
    PYTHONUNBUFFERED=1 \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt \
    && useradd --uid 1000 --no-create-home cutline
COPY . .
# The app cannot keep compiled files later, and must be able to read whatever the umask was.
RUN python -m compileall -q . && chmod -R a+rX .

USER 1000
EXPOSE 8501
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-m", "cutline.server.health"]
# `exec`, so that the signal to stop reaches the server. Arguments go to Cutline.
ENTRYPOINT ["sh", "-c", "exec streamlit run app.py --server.port \"$PORT\" -- \"$@\"", "cutline"]
