/* The start of the rules of a scanner that has nothing to do at the end of its text. */

/* Matches end in no NUL here, so flex has no byte to put back. Storing it all the same would stall
 * the wide loads that follow. */
#define yy_hold_char yy_c_buf_p[0]

/* flex takes a long way to the same answer, and most plans are short. */
if (yyg->yy_c_buf_p == scan_end(&yyextra->scan))
    yyterminate();
