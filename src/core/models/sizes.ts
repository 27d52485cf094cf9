/** How many arms may have rich state, such as weights for the context. */
export const SEATS = 256;

/** The most columns that contexts and arms' features may have. */
export const CONTEXT_COLUMNS = 1024;
export const ARM_COLUMNS = 256;
