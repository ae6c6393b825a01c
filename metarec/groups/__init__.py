"""The groups that a table's rows fall into by themselves, whatever their labels say."""
