"""What the lessons, the calculator and the glossary show. None of them needs any data."""
