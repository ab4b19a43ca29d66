"""The stability limit: the least η at which a state flips 1 % of the time. It is measured.

rungs.py runs one η of a ladder, bounds.py reads each state's limit off the ladder, planning.py
decides where further steps are spent, and search.py repeats those three.
"""
