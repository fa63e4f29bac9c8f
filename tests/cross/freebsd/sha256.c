/* The names of sha256.h, for the linker alone. */
void SHA256_Init(void)
{
}
void SHA256_Update(void)
{
}
void SHA256_Final(void)
{
}
