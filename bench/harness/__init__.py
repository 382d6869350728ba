"""What the server benchmarks share. They need Linux, for epoll and /proc, and a C compiler."""
