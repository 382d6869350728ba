"""epoll or kqueue behind one face. Either is itself a descriptor that trio can wait on."""

import select
import selectors
import sys

if sys.platform == "linux":

    class Selector:
        def __init__(self) -> None:
            self._epoll = select.epoll()
            self.fileno, self.close = self._epoll.fileno, self._epoll.close

        def add(self, fd: int) -> None:
            self._epoll.register(fd, select.EPOLLIN)

        def change(self, fd: int, *, read: bool, write: bool) -> None:
            self._epoll.modify(fd, select.EPOLLIN * read | select.EPOLLOUT * write)

        def remove(self, fd: int) -> None:
            self._epoll.unregister(fd)

        def ready(self, most: int) -> list[tuple[int, int]]:
            return self._epoll.poll(0, most)

else:

    class Selector:
        def __init__(self) -> None:
            self._kqueue = selectors.KqueueSelector()
            self.fileno, self.close = self._kqueue.fileno, self._kqueue.close

        def add(self, fd: int) -> None:
            self._kqueue.register(fd, selectors.EVENT_READ)

        def change(self, fd: int, *, read: bool, write: bool) -> None:
            self.remove(fd)
            if events := selectors.EVENT_READ * read | selectors.EVENT_WRITE * write:
                self._kqueue.register(fd, events)

        def remove(self, fd: int) -> None:
            if fd in self._kqueue.get_map():
                self._kqueue.unregister(fd)

        def ready(self, most: int) -> list[tuple[int, int]]:
            return [(key.fd, events) for key, events in self._kqueue.select(0)]
