"""A virtual X screen with no window manager, seen and driven from outside."""

import ctypes
import mmap
import os
import select
import struct
import subprocess
import zlib

WIDTH, HEIGHT = 1440, 900
CLIENT_MESSAGE = 33
MAP_NOTIFY = 19
STRUCTURE_NOTIFY_MASK, SUBSTRUCTURE_NOTIFY_MASK = 1 << 17, 1 << 19
REVERT_TO_PARENT = 2

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
x11.XDefaultRootWindow.restype = x11.XInternAtom.restype = ctypes.c_ulong


class Event(ctypes.Structure):
    """An XClientMessageEvent, padded to the size of any XEvent. In a MapNotify, `subject` is the window."""

    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("send_event", ctypes.c_int),
                ("display", ctypes.c_void_p), ("window", ctypes.c_ulong), ("subject", ctypes.c_ulong),
                ("format", ctypes.c_int), ("data", ctypes.c_long * 5), ("padding", ctypes.c_long * 12)]


class Screen:
    def __init__(self, folder):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten",
                                        "tcp", "-fbdir", folder], pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as announced:
            self.name = ":" + announced.readline().strip()
        self.display = ctypes.c_void_p(x11.XOpenDisplay(self.name.encode()))
        if not self.display:
            self.server.terminate()
            raise RuntimeError("Xvfb did not start")
        x11.XSelectInput(self.display, ctypes.c_ulong(x11.XDefaultRootWindow(self.display)),
                         ctypes.c_long(STRUCTURE_NOTIFY_MASK | SUBSTRUCTURE_NOTIFY_MASK))
        self.protocols, self.ping_atom = (x11.XInternAtom(self.display, name, 0) for name in (b"WM_PROTOCOLS", b"_NET_WM_PING"))
        with open(folder / "Xvfb_screen0", "rb") as file:
            self.frame = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)

    def close(self):
        x11.XCloseDisplay(self.display)
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": self.name}, check=True)

    def next_event(self, kind):
        event = Event()
        while event.type != kind:
            if x11.XPending(self.display):
                x11.XNextEvent(self.display, ctypes.byref(event))
            elif not select.select([x11.XConnectionNumber(self.display)], [], [], 30)[0]:
                raise TimeoutError("the window did not answer")
        return event

    def take_window(self):
        """Waits for a window to appear, and gives it the keyboard."""
        window = ctypes.c_ulong(self.next_event(MAP_NOTIFY).subject)
        x11.XSetInputFocus(self.display, window, REVERT_TO_PARENT, ctypes.c_ulong(0))
        x11.XSync(self.display, 0)
        return window.value

    def ping(self, window):
        """Returns once the window's event loop has answered, as a window manager finds out whether it hangs."""
        event = Event(type=CLIENT_MESSAGE, window=window, subject=self.protocols, format=32, data=(self.ping_atom, 0, window))
        x11.XSendEvent(self.display, ctypes.c_ulong(window), 0, ctypes.c_long(0), ctypes.byref(event))
        self.next_event(CLIENT_MESSAGE)

    def pixels(self, x=0, y=0, width=WIDTH, height=HEIGHT):
        """Four bytes a pixel: blue, green, red and one unused."""
        first = len(self.frame) - 4 * WIDTH * HEIGHT + 4 * x
        return b"".join(self.frame[first + 4 * WIDTH * row:first + 4 * (WIDTH * row + width)] for row in range(y, y + height))

    def save(self, path):
        """Writes a PNG."""
        pixels, colors = self.pixels(), bytearray(3 * WIDTH * HEIGHT)
        colors[0::3], colors[1::3], colors[2::3] = pixels[2::4], pixels[1::4], pixels[0::4]
        rows = b"".join(b"\0" + colors[3 * WIDTH * row:3 * WIDTH * (row + 1)] for row in range(HEIGHT))
        chunks = b"IHDR" + struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"
        with open(path, "wb") as file:
            file.write(b"\x89PNG\r\n\x1a\n")
            file.writelines(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
