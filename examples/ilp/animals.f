class(dog,mammal). class(bat,mammal). class(whale,mammal).
class(hen,bird). class(owl,bird). class(emu,bird).
class(cod,fish). class(eel,fish).
