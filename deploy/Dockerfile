# Build from the project's root: docker build -f deploy/Dockerfile -t fedps-server .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/fedps && /opt/fedps/bin/pip install --no-cache-dir "/source[server]"

FROM python:3.11-slim
COPY --from=build /opt/fedps /opt/fedps
RUN useradd --system fedps && install -d -o fedps -m 700 /data
USER fedps
ENV PATH=/opt/fedps/bin:$PATH FEDPS_SERVER_DATA=/data
VOLUME /data
EXPOSE 8765
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8765/health')"]
ENTRYPOINT ["fedps-server"]
CMD ["run", "--host", "0.0.0.0"]
