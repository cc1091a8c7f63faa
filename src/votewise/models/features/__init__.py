"""Items as numbers: text, numeric and categorical columns become blocks of features."""
