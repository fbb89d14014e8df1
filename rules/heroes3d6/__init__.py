"""Heroes3D6, by Geoff Beck. Section numbers are the book's."""
