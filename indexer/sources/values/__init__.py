"""What cells mean: dates, numbers, labels and ids."""
