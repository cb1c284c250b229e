# Debian with what ranklab's own set-up installs. See docs/first-day.md.
FROM debian:12
ENV LANG=C.UTF-8
COPY lib/make/setup.sh /usr/local/lib/ranklab-setup.sh
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends ca-certificates git less make nano sudo \
    && sh /usr/local/lib/ranklab-setup.sh core apis cuda debug \
    && useradd --create-home --shell /bin/bash student \
    && echo 'student ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/student
USER student
WORKDIR /ranklab
CMD ["bash"]
