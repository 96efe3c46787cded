"""A window from which a folder can be dragged, as from a file manager. For Debian's own Python."""

import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

window, handle = Gtk.Window(type=Gtk.WindowType.POPUP), Gtk.Button(label="Folder")
handle.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
handle.drag_source_add_uri_targets()
handle.connect("drag-data-get", lambda _, __, data, *___: data.set_uris(sys.argv[1:]))
window.connect("map-event", lambda *_: print("shown", flush=True))
window.add(handle)
window.move(1500, 0)
window.resize(100, 100)
window.show_all()
Gtk.main()
