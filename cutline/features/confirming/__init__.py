"""Confirming: does the threshold hold on other rows, and from fold to fold?"""
