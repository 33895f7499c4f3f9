/* Written by fit.py, which says what each polynomial stands for. Lowest power first. */
/* clang-format off */

#define EXP /* error 2^-28.3 */ \
    0x1.fffffcp-2F, 0x1.555490p-3F, 0x1.5558f6p-5F, 0x1.123a8ap-7F, 0x1.6a236cp-10F

#define EXP2 /* error 2^-28.9 */ \
    0x1.62e430p-1F, 0x1.ebfbdcp-3F, 0x1.c6aee8p-5F, 0x1.3b2d4ep-7F, 0x1.5f3e4cp-10F, \
    0x1.41fb8cp-13F

#define EXP2_UNIT /* error 2^-28.9 */ \
    0x1.62e42cp-1F, 0x1.ebfd58p-3F, 0x1.c68914p-5F, 0x1.3d0b84p-7F, 0x1.46d6bap-10F, \
    0x1.c54046p-13F

#define LOG /* error 2^-25.0 */ \
    -0x1.fffffap-2F, 0x1.5556f4p-2F, -0x1.00049ap-2F, 0x1.98d2cap-3F, -0x1.535d46p-3F, \
    0x1.3184d2p-3F, -0x1.2503c0p-3F, 0x1.65c712p-4F

#define LOG2_NATIVE /* error 2^-22.5 */ \
    0x1.715474p+0F, -0x1.715528p-1F, 0x1.ec7724p-2F, -0x1.70e2a2p-2F, 0x1.25fd2cp-2F, \
    -0x1.fdb398p-3F, 0x1.df51f6p-3F, -0x1.2a9e62p-3F

#define ATANH /* error 2^-30.2 */ \
    0x1.55557ap-1F, 0x1.995eb2p-2F, 0x1.31e3fap-2F

#define SIN /* error 2^-27.8 */ \
    -0x1.555544p-3F, 0x1.11067ap-7F, -0x1.99024ep-13F

#define COS /* error 2^-33.9 */ \
    -0x1.000000p-1F, 0x1.55553cp-5F, -0x1.6c0768p-10F, 0x1.98f276p-16F

#define TAN /* error 2^-25.3 */ \
    0x1.5554bcp-2F, 0x1.1134f4p-3F, 0x1.b49ba0p-5F, 0x1.96f66ap-6F, 0x1.42f390p-9F, \
    0x1.404122p-7F

#define SINPI_NATIVE /* error 2^-27.5 */ \
    0x1.921fb6p+1F, -0x1.4abbc2p+2F, 0x1.4668b0p+1F, -0x1.324ccap-1F, 0x1.3daff8p-4F

#define COSPI_NATIVE /* error 2^-24.2 */ \
    -0x1.3bd3b0p+2F, 0x1.03bdaap+2F, -0x1.55041cp+0F, 0x1.c2b9bcp-3F

#define ASIN /* error 2^-27.6 */ \
    0x1.5555c8p-3F, 0x1.3301e6p-4F, 0x1.747e14p-5F, 0x1.8c2a46p-6F, 0x1.596b6ep-5F

#define ATAN /* error 2^-25.8 */ \
    -0x1.5554dcp-2F, 0x1.9978f4p-3F, -0x1.230ae0p-3F, 0x1.b4e148p-4F, -0x1.3556f4p-4F, \
    0x1.61fe66p-5F, -0x1.0c2cbap-6F, 0x1.7ed372p-9F

#define TANH /* error 2^-26.0 */ \
    -0x1.5554f6p-2F, 0x1.10faeep-3F, -0x1.b6c112p-5F, 0x1.492fd8p-6F, -0x1.50c498p-8F

#define RCBRT /* error 2^-8.4 */ \
    0x1.6cc4dep+0F, -0x1.317b70p-1F, 0x1.a16854p-3F, -0x1.3c4656p-5F, 0x1.e465fcp-9F, \
    -0x1.2451acp-13F

#define ERF_NEAR /* error 2^-29.7 */ \
    0x1.06eba8p-3F, -0x1.81273ep-2F, 0x1.ce2d20p-4F, -0x1.b7fbb4p-6F, 0x1.5419f4p-8F, \
    -0x1.a485ecp-11F, 0x1.4ae4e0p-14F

#define ERF_FAR /* error 2^-25.4 */ \
    -0x1.558eaep+1F, -0x1.e752bcp+1F, -0x1.376dd2p+0F, -0x1.e4dd00p-5F, 0x1.aaad8ep-7F, \
    -0x1.b3052cp-10F

#define ERFCX /* error 2^-27.8 */ \
    0x1.03148cp-1F, -0x1.8df4cap+0F, 0x1.5d40a6p+1F, -0x1.b0fe9ap+1F, 0x1.79704cp+1F, \
    -0x1.866cf6p+0F, 0x1.11ec2ep-7F, 0x1.3e6798p-1F, -0x1.220a2ap-2F, -0x1.6117c8p-3F, \
    0x1.3c6630p-3F

#define ERFINV_CENTRE /* error 2^-27.5 */ \
    0x1.a755e8p+0F, 0x1.ebd80cp-3F, -0x1.8b6d30p-8F, -0x1.84556cp-11F, 0x1.87bf46p-13F, \
    -0x1.d21eacp-17F, -0x1.75a508p-20F, 0x1.c9bf0ap-22F, -0x1.9ff096p-26F, -0x1.3ec33cp-28F, \
    0x1.5ea966p-31F

#define ERFINV_TAIL1 /* error 2^-26.9 */ \
    -0x1.5433cap-3F, 0x1.58a264p-8F, 0x1.600d54p-8F, -0x1.ead6c4p-9F, 0x1.4521c0p-9F, \
    -0x1.c55d3ep-10F, 0x1.0563cep-10F, -0x1.0fbadep-12F, -0x1.a6413ap-15F

#define ERFINV_TAIL2 /* error 2^-28.1 */ \
    -0x1.07e986p-3F, 0x1.114f80p-7F, -0x1.092e56p-11F, 0x1.821b50p-17F, 0x1.1a0198p-18F, \
    -0x1.51e664p-20F, 0x1.19e246p-22F, -0x1.fa9048p-26F, 0x1.3c84a6p-29F, -0x1.e035fap-30F, \
    0x1.7a8346p-32F
