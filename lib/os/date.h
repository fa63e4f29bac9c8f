/* The time of day, for people to read. */
#ifndef CBY_OS_DATE_H
#define CBY_OS_DATE_H

#define CBY_DATE_SIZE sizeof("2000-01-01T00:00:00Z")

/* Writes the time in UTC, in that form. */
void cby_date_now(char date[static CBY_DATE_SIZE]);

#endif
