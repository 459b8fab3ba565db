FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home ontogrow \
    && install --directory --owner ontogrow /work

USER ontogrow
# The knowledge base is /work/knowledge.
WORKDIR /work
ENTRYPOINT ["ontogrow"]
CMD ["--help"]
