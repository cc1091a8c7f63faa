"""The files that crowd platforms export: one declaration a platform."""
