FROM python:3.11-slim
WORKDIR /source
COPY . .
RUN pip install --no-cache-dir -c constraints.txt ".[postgres,s3]" \
    && useradd --create-home tagloop \
    && install -d -o tagloop /data
USER tagloop
WORKDIR /data
ENV TAGLOOP_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tagloop"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
