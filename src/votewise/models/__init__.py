"""What is learned from the items' contents: features, classifiers and the joint model."""
