"""A proxy in front of the server that fails on cue."""

from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from loopback import Loopback, Reply

DROP_REPLY = object()
"""A fault: the server does the work, and its reply is lost."""


class Proxy(Loopback):
    """Each request takes the next of `faults`: a Reply to give instead, or DROP_REPLY."""

    def __init__(self, upstream):
        super().__init__(self.relay)
        self.upstream = urlsplit(upstream).netloc
        self.faults = []
        self.requests = []

    def relay(self, request):
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, Reply):
            return fault
        with closing(HTTPConnection(self.upstream, timeout=10)) as connection:
            connection.request(request.verb, request.path, request.body, request.headers)
            response = connection.getresponse()
            reply = Reply(response.status, body=response.read())
        return None if fault is DROP_REPLY else reply

    def header(self, name):
        return [request.headers.get(name) for request in self.requests]
