# docker build --target cpu -t docnmt .
# docker build --target cuda -t docnmt:cuda .

FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/docnmt/bin:$PATH

FROM base AS builder
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python3 -m venv /opt/docnmt
WORKDIR /source
COPY constraints.txt ./

# PyTorch is most of an image, so it has a layer that a change of the source leaves alone.
FROM builder AS build-cpu
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-deps --constraint constraints.txt --index-url "$TORCH_INDEX" torch
COPY . .
RUN pip install --constraint constraints.txt .

# PyTorch's own wheels bring CUDA and cuDNN, which ONNX Runtime uses too. The host supplies the driver.
FROM builder AS build-cuda
RUN pip install --constraint constraints.txt torch
COPY . .
RUN pip install --constraint constraints.txt . \
    && pip uninstall --yes onnxruntime \
    && pip install --constraint constraints.txt $(sed -n 's/^onnxruntime==/onnxruntime-gpu==/p' constraints.txt)

FROM base AS runtime
RUN useradd --uid 1000 --create-home docnmt \
    && install --directory --owner docnmt --group docnmt /models /data /runs
ENV DOCNMT_HOST=0.0.0.0 DOCNMT_PORT=8000 DOCNMT_LOG_FORMAT=json \
    DOCNMT_CACHE_DIR=/models/exports HF_HOME=/models/hub DOCNMT_DATA_DIR=/data
USER 1000:1000
WORKDIR /home/docnmt
VOLUME /models /data
EXPOSE 8000
# The first start downloads and exports the models.
HEALTHCHECK --interval=15s --timeout=5s --start-period=30m CMD ["python3", "-c", \
    "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['DOCNMT_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["docnmt"]
CMD ["serve"]

FROM runtime AS cuda
# The image has no C compiler, which PyTorch needs for the operators that it would otherwise send through Triton.
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility TORCH_DISABLE_NATIVE_JIT=1
COPY --from=build-cuda /opt/docnmt /opt/docnmt

FROM runtime AS cpu
COPY --from=build-cpu /opt/docnmt /opt/docnmt
