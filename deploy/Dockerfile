# An example, which the project's checks neither build nor run. From the root of a checkout:
#   docker build -f deploy/Dockerfile -t fleshwound .
FROM python:3.11-slim

# Named one by one, so that no .env or database gets into the image.
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY migrations migrations
COPY rules rules
RUN pip install --no-cache-dir -c constraints.txt . \
    && useradd --system --home-dir /data fleshwound \
    && install -d -o fleshwound /data

USER fleshwound
WORKDIR /data
VOLUME /data
ENTRYPOINT ["fleshwound"]
CMD ["run", "--discord"]
