"""Sets a dbt project up for the package. It works on the files alone, and starts no dbt."""
