"""The running lab without a screen: a thread that takes commands and hands out frames."""
