"""What units, attacks and places are worth. Several agents share these estimates."""
