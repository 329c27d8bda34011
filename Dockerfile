FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[s3]" \
    && useradd --system --uid 10001 goldfinch \
    && install --directory --owner=goldfinch --mode=700 /data

USER goldfinch
ENV GOLDFINCH_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["goldfinch"]
CMD ["serve", "--host", "0.0.0.0"]
