milk(dog). milk(bat). milk(whale).
feathers(hen). feathers(owl). feathers(emu).
gills(cod). gills(eel).
flies(bat). flies(owl).
swims(whale). swims(cod). swims(eel).
