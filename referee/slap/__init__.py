"""Decides who slapped first, from the motion of each arm, from which hand lies underneath, and from the sounds."""
