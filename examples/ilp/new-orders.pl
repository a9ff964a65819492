review(o7).
review(o8).
