FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home ontogrow \
    && install --directory --owner ontogrow /data

USER ontogrow
# The knowledge base is /data/knowledge.
WORKDIR /data
ENTRYPOINT ["ontogrow"]
CMD ["--help"]
