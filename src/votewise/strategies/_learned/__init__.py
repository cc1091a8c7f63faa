"""The strategies that are trained beforehand: their inputs, their trainers and what those made."""
