"""Making agents from names, files and the classes of users. Never compiled."""
