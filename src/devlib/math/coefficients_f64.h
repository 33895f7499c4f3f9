/* Written by fit.py, which says what each polynomial stands for. Lowest power first. */
/* clang-format off */

#define EXP /* error 2^-57.9 */ \
    0x1.000000000000ap-1, 0x1.55555555554f9p-3, 0x1.55555555507d4p-5, \
    0x1.1111111127ebap-7, 0x1.6c16c18451d7bp-10, 0x1.a01a0129b0b6ap-13, \
    0x1.a0199999c90cep-16, 0x1.71df261356724p-19, 0x1.28ade2269af06p-22, \
    0x1.ad7f5e0035358p-26

#define EXP2 /* error 2^-58.0 */ \
    0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a4p-3, 0x1.c6b08d7049fe8p-5, \
    0x1.3b2ab6fba0117p-7, 0x1.5d87fe78cd717p-10, 0x1.4309130ed9646p-13, \
    0x1.ffcbfba979023p-17, 0x1.62bfc79c16b35p-20, 0x1.b5267ce0d84d1p-24, \
    0x1.e61b5123e6a2ep-28, 0x1.e79bc170f3d3bp-32

#define ATANH /* error 2^-59.5 */ \
    0x1.5555555555592p-1, 0x1.999999997fd05p-2, 0x1.24924941fbdb1p-2, \
    0x1.c71c520004a45p-3, 0x1.746640f3142e2p-3, 0x1.39a182f96cc55p-3, \
    0x1.2f07b2ef3290fp-3

#define ATANH_REST /* error 2^-66.3 */ \
    0x1.9999999999b31p-2, 0x1.2492492457bcbp-2, 0x1.c71c722d89d5ap-3, \
    0x1.745ce9d6f1a37p-3, 0x1.3b1eee56ebc5ap-3, 0x1.0f7fb29461824p-3, \
    0x1.0e44b96dd60a9p-3

#define SIN /* error 2^-57.6 */ \
    -0x1.5555555555545p-3, 0x1.111111110f2aep-7, -0x1.a01a019b5643ap-13, \
    0x1.71de34d40492fp-19, -0x1.ae5de54b3b986p-26, 0x1.5d6d7420c077cp-33

#define COS /* error 2^-64.3 */ \
    -0x1.0000000000000p-1, 0x1.5555555555535p-5, -0x1.6c16c16c13605p-10, \
    0x1.a01a019ab2737p-16, -0x1.27e4f6d80376dp-22, 0x1.1ee935e8b89f4p-29, \
    -0x1.8f595df09f795p-37

#define TAN /* error 2^-55.3 */ \
    0x1.555555555549fp-2, 0x1.111111111d9b2p-3, 0x1.ba1ba1b071c45p-5, \
    0x1.664f4a6360619p-6, 0x1.226dfe2a390b6p-7, 0x1.d6dbfebf4e6b9p-9, \
    0x1.7d3a0baca1c8dp-10, 0x1.390de623efa33p-11, 0x1.c5f8dbf001e5dp-13, \
    0x1.376c1774a405ap-13, -0x1.68a585720a279p-15, 0x1.b6345ed32cdb2p-14, \
    -0x1.bb70c7f11a4f4p-15, 0x1.7dc230f74f26cp-16

#define ASIN /* error 2^-55.9 */ \
    0x1.5555555555391p-3, 0x1.333333336e76ap-4, 0x1.6db6db427e75cp-5, \
    0x1.f1c72c380943ap-6, 0x1.6e89f451496cbp-6, 0x1.1c6be0d9b892bp-6, \
    0x1.c6fdce796054fp-7, 0x1.8ec2b75615b53p-7, 0x1.abd15162643cep-8, \
    0x1.3ff38886fbdebp-6, -0x1.09d1a5709a1b9p-6, 0x1.056cfa4aa4474p-5

#define ATAN /* error 2^-57.6 */ \
    -0x1.5555555555526p-2, 0x1.9999999995549p-3, -0x1.249249237e2a1p-3, \
    0x1.c71c717f95e5dp-4, -0x1.745d11ab07c2bp-4, 0x1.3b136676cb1f2p-4, \
    -0x1.110e50222d28ep-4, 0x1.e1bb9b4eabd0dp-5, -0x1.ae5e44cd15f82p-5, \
    0x1.82da45401d0adp-5, -0x1.59a29448b8b2cp-5, 0x1.2c2b9cd7e9677p-5, \
    -0x1.e9f1b415a8cb5p-6, 0x1.6832ea860b889p-6, -0x1.c77dd6276cb1dp-7, \
    0x1.d7a07d9d420ddp-8, -0x1.7a20ea1436cd1p-9, 0x1.b3d8cc80c51ddp-11, \
    -0x1.3f1987a0ea314p-13, 0x1.bbc082204a9b9p-17

#define TANH /* error 2^-57.3 */ \
    -0x1.5555555555529p-2, 0x1.111111110e09cp-3, -0x1.ba1ba1b7cc44cp-5, \
    0x1.664f48115b35fp-6, -0x1.226e2895c7289p-7, 0x1.d6d1f91951965p-9, \
    -0x1.7d8c944e9b7bep-10, 0x1.3495b8bc24b57p-11, -0x1.ec7dec441d902p-13, \
    0x1.719fa17f7cc6ep-14, -0x1.c61f3b9456ac3p-16, 0x1.422685ed843f9p-18

#define RCBRT /* error 2^-8.4 */ \
    0x1.6cc4deb0d8d80p+0, -0x1.317b70a97e4f7p-1, 0x1.a16853d02e4e0p-3, \
    -0x1.3c46556c82c22p-5, 0x1.e465fc2880da9p-9, -0x1.2451ac24bfa88p-13

#define ERF_NEAR /* error 2^-57.0 */ \
    0x1.06eba8214db68p-3, -0x1.812746b0379c2p-2, 0x1.ce2f21a041015p-4, \
    -0x1.b82ce3120624dp-6, 0x1.565bccfa99d7ep-8, -0x1.c02db072e0bc6p-11, \
    0x1.f9a2bf7298bd8p-14, -0x1.f4ca948a0bd7ep-17, 0x1.b9827ab28416ep-20, \
    -0x1.5c16e18bfb00ap-23, 0x1.d7848e5f91d91p-27, -0x1.acdff80960239p-31

#define ERFCX /* error 2^-57.3 */ \
    0x1.03148b5f9261dp-1, -0x1.8df4cdbd61a97p+0, 0x1.5d40a2324c5f7p+1, \
    -0x1.b0fdddbee44c7p+1, 0x1.79703b437e1abp+1, -0x1.86984b2e3abc3p+0, \
    0x1.238722ce4561ap-7, 0x1.426c1530cfe48p-1, -0x1.2b789aa37be50p-2, \
    -0x1.b58adb873808fp-3, 0x1.b20352f31b33cp-3, 0x1.6ac4c244adab7p-4, \
    -0x1.17bc187fd210fp-3, -0x1.cc04b527c0337p-5, 0x1.69ed34a406d9ep-4, \
    0x1.a0ead062a421ep-5, -0x1.c3d1d5f382897p-5, -0x1.a6e4e23a56f00p-5, \
    0x1.e4bf43c4733d4p-6, 0x1.8f60c79d6e2b1p-5, -0x1.74745bfba4c53p-7, \
    -0x1.269f98cbf8a67p-5, 0x1.85185c9b86ef9p-9, 0x1.e34c624e9d7cbp-7, \
    -0x1.59a8ff1c2a194p-10

#define ERFINV_CENTRE /* error 2^-58.2 */ \
    0x1.a755e7c99ae86p+0, 0x1.ebd80d9b13dfap-3, -0x1.8b6c33114ead5p-8, \
    -0x1.84576948356acp-11, 0x1.879c2a20b5234p-13, -0x1.d1d1f7ca2224ap-17, \
    -0x1.6e8a53cde4d42p-20, 0x1.c6b4f88becf19p-22, -0x1.f36ced4764c03p-26, \
    -0x1.1a9eb0f02c26cp-28, 0x1.20f53644e0559p-30, -0x1.dc3f138ae2541p-35, \
    -0x1.c8a3fa2357b34p-37, 0x1.7235dffc83171p-39, -0x1.6bdbc959098efp-44, \
    -0x1.686e5ff659a01p-45, 0x1.d6c6a5b0e9f9bp-48, -0x1.6fcfe05707631p-55, \
    -0x1.1ca6873d793b8p-53, 0x1.1ec2408189e64p-56, 0x1.9a9a130e17fb7p-61, \
    -0x1.9bc01fd1530f6p-62, 0x1.3878b8158398bp-66, 0x1.e6807343296d1p-69, \
    -0x1.6aecfdb46de67p-72

#define ERFINV_TAIL1 /* error 2^-55.9 */ \
    -0x1.5433c7f2a5b85p-3, 0x1.58a6d641d563bp-8, 0x1.5ffcfe5b714fep-8, \
    -0x1.ebadabba174a4p-9, 0x1.468eeca73294ep-9, -0x1.ba9240d36e4dep-10, \
    0x1.f3cc551b3c956p-11, -0x1.7448bde790b60p-12, 0x1.932d7c9840217p-16, \
    0x1.1e6ade6f9ab71p-14, -0x1.8cf0ce35f6d78p-15, 0x1.a23ce3dcaf284p-17, \
    0x1.88b23a3870a24p-19, -0x1.0b5f293f856b4p-18, 0x1.924470c63876dp-20, \
    -0x1.02f959df0fbaep-25, -0x1.2333856cdd92ap-22, 0x1.1f69ea7688c08p-23, \
    0x1.6012e3d449491p-31, -0x1.156bc422b1328p-26

#define ERFINV_TAIL2 /* error 2^-53.9 */ \
    -0x1.07e983dba042cp-3, 0x1.114fe042e2a7fp-7, -0x1.093d9bd65db52p-11, \
    0x1.7f235d366a070p-17, 0x1.206d7acf6e3dap-18, -0x1.45485302c8cb4p-20, \
    0x1.f54846b5b101bp-23, -0x1.51414d17bbfccp-25, 0x1.a6a3c8abb4d86p-28, \
    -0x1.fa90da1967875p-31, 0x1.260fedeac606cp-33, -0x1.47f85c4104039p-36, \
    0x1.65395746f58a2p-39, -0x1.07853444b16f8p-41, 0x1.5ce43af189dd4p-44, \
    0x1.fbf76f1cd9bbbp-46, -0x1.03babcc5d0a06p-47, -0x1.108dca03d96fep-47, \
    0x1.c7fff1914d928p-50, 0x1.4795bf0db8c6dp-50, -0x1.00d05a1038448p-52, \
    -0x1.16b671ff748f8p-53, 0x1.a5ce298360983p-56, 0x1.38e393091ee84p-57, \
    -0x1.d5b12df04d4e1p-60, -0x1.ad7fa6290b567p-62, 0x1.53a4b686342d1p-64, \
    0x1.cc3cf16d538b9p-68, -0x1.89af362d96c1bp-70

#define ERFINV_TAIL3 /* error 2^-56.2 */ \
    -0x1.30af1bcd21f17p-4, 0x1.4c3e632ac34dbp-9, -0x1.97ba7f32bca2cp-14, \
    0x1.0255bb279fe4dp-18, -0x1.47efc329df73ep-23, 0x1.983aa0706329dp-28, \
    -0x1.e5c501063b105p-33, 0x1.07d826fbffba5p-37, -0x1.ce61cc26ef46bp-43, \
    0x1.1f27addc1fc64p-49, 0x1.658b152168bd6p-52, -0x1.4a0d446bc2985p-55, \
    0x1.9ce0c852b19e2p-59, -0x1.d5c5a62f8389ep-63, 0x1.f2e4e4737d8e9p-67, \
    -0x1.7ddba2b1be37dp-71, 0x1.13797fe44254cp-75, -0x1.524084d4523adp-78, \
    0x1.a8943d8071ee3p-82, 0x1.26c8c7c8b4a63p-87, -0x1.31ca069de6b43p-90, \
    -0x1.eab686286cbacp-94, 0x1.10068d0c71e60p-97

#define LGAMMA /* error 2^-59.6 */ \
    0x1.ccf151e09cde8p-2, -0x1.e96586307946ep-4, 0x1.6cb62517118d8p-5, \
    -0x1.382e176f60a10p-6, 0x1.1f9587fa21bf3p-7, -0x1.14f7c58ebd3a0p-8, \
    0x1.12aa72f528230p-9, -0x1.160562695e631p-10, 0x1.1daed6778e41fp-11, \
    -0x1.28f268dae8869p-12, 0x1.377642d7835b0p-13, -0x1.49177285870f3p-14, \
    0x1.5ddb92e64a108p-15, -0x1.75d72728bd7dcp-16, 0x1.90d5a8bc4bc8bp-17, \
    -0x1.afa5df234aa77p-18, 0x1.d808e93bed476p-19, -0x1.00e25b509d263p-19, \
    0x1.f97fe67bcef95p-21, -0x1.0c7f2ae7bba71p-21, 0x1.d3d95932485d0p-22, \
    -0x1.0f7b8a1887380p-22, -0x1.250aae61a639cp-25, 0x1.e23b4b26403e7p-26, \
    0x1.88575e9c63bc1p-24, -0x1.c6f0c91913c51p-25

#define STIRLING /* error 2^-58.6 */ \
    0x1.5555555555545p-4, -0x1.6c16c16b2ad0bp-9, 0x1.a019fa2a0302bp-11, \
    -0x1.380d01efc8e25p-11, 0x1.b68b9cfec9a93p-11, -0x1.ac3249782d762p-10

#define J0_NEAR /* error 2^-62.3 */ \
    -0x1.e88903a07b1d8p-6, 0x1.e26cbac8cdde6p-10, -0x1.443768020fe59p-14, \
    0x1.b98fe78aeb543p-20, -0x1.5f795610f00f8p-26, 0x1.6e99f01e53097p-33, \
    -0x1.0e76f23395d41p-40, 0x1.29ba9e599f77cp-48, -0x1.fc759cea0b7afp-57, \
    0x1.5af149bb3fec7p-65, -0x1.834b9885519e7p-74, 0x1.6867187af3320p-83, \
    -0x1.1bf74e12ba3eep-92, 0x1.7fec939e2a4fap-102, -0x1.c38f227bf1f07p-112, \
    0x1.c3570c7843c34p-122

#define Y0_NEAR /* error 2^-61.2 */ \
    -0x1.876cb72f1c7ebp-2, -0x1.a828bfbfdc936p-6, 0x1.a5a81d661f788p-10, \
    0x1.272bb3b608b4ep-18, -0x1.13da2b14a486ep-20, 0x1.58279811359ffp-26, \
    -0x1.c06cc647f6a9ap-33, 0x1.7bd6bf2cea1e1p-40, -0x1.cc70601236902p-48, \
    0x1.a6a8c6c8b12cfp-56, -0x1.31537c5c81ed2p-64, 0x1.651b8fa0e7b2bp-73, \
    -0x1.5995ab96c6890p-82, 0x1.1997d4a78043cp-91, -0x1.88003b8db0d8bp-101, \
    0x1.d9b425108f0dep-111, -0x1.f1bec95d31a68p-121

#define BESSEL0_P /* error 2^-55.7 */ \
    0x1.20dd750429b6dp-1, -0x1.44f923a4a84a5p-5, 0x1.032cb1c28a1dap-4, \
    -0x1.4ac020a305f5bp-2, 0x1.b693186e0eb5fp+1, -0x1.eec48c4c7264fp+5, \
    0x1.9d5910a4a9424p+10, -0x1.b1eef200c981fp+15, 0x1.cf97b193238e5p+20, \
    -0x1.97b126a9c69c1p+25, 0x1.de941dfcd432ep+29, -0x1.0c3f18ba27960p+33

#define BESSEL0_Q /* error 2^-57.8 */ \
    -0x1.20dd750429b32p-4, 0x1.52838520116f5p-5, -0x1.066a0c101c8bfp-3, \
    0x1.f312dd6e10a76p-1, -0x1.b7f0724a75890p+3, 0x1.347ae7f7c8fe3p+8, \
    -0x1.2e0aed04100a8p+13, 0x1.5c1f8540fb813p+18, -0x1.81b266d2b0382p+23, \
    0x1.538a49342a70fp+28, -0x1.882636139cfb1p+32, 0x1.ad70eac8243fdp+35

#define I0_NEAR /* error 2^-65.6 */ \
    0x1.0000000000000p-2, 0x1.0000000000000p-6, 0x1.c71c71c71c71bp-12, \
    0x1.c71c71c71c750p-18, 0x1.23456789ab8c2p-24, 0x1.02e85c089ef3fp-31, \
    0x1.522a43f59065bp-39, 0x1.522a4406c6d5ap-47, 0x1.0b31319071104p-55, \
    0x1.56019da46410ap-64, 0x1.69c94aebf2f65p-73, 0x1.41a6e739c5f63p-82, \
    0x1.e628bddfd6950p-92, 0x1.43d3f0e6c42a1p-101, 0x1.3ee282d10e44fp-111, \
    0x1.131a661d543d8p-120

#define I0_FAR /* error 2^-55.2 */ \
    0x1.9884533d43650p-2, 0x1.9884533d452a4p-5, 0x1.cb94dd9a0e79bp-6, \
    0x1.debb1b6410334p-6, 0x1.6e87eb26ca2d7p-5, 0x1.70f85b5803a93p-4, \
    0x1.5c70478b1a2e1p-2, -0x1.9316fb0ebf8d4p+3, 0x1.068b0eb4bfda3p+10, \
    -0x1.cd5c7f2942bf0p+15, 0x1.2e6b47dca2555p+21, -0x1.2e31870d78ab8p+26, \
    0x1.d361f334f5bd8p+30, -0x1.1a13a67eadfccp+35, 0x1.0a9378f16fb61p+39, \
    -0x1.89db50177b66fp+42, 0x1.c3df2321f6221p+45, -0x1.8d86723759cecp+48, \
    0x1.06997cd63a90ep+51, -0x1.f78fce1a1c299p+52, 0x1.4a9101b3fdcc1p+54, \
    -0x1.09b13f8aefff6p+55, 0x1.8a591216d8d72p+54

#define J1_NEAR /* error 2^-66.4 */ \
    -0x1.1dc5071f1209fp-5, 0x1.47458c6de6852p-10, -0x1.f363ea80e5b12p-16, \
    0x1.d3215bfce4c96p-22, -0x1.1cb396e2654efp-28, 0x1.e3b381aa98fa9p-36, \
    -0x1.2e10b1cfb9ca7p-43, 0x1.20eb6a25da1eep-51, -0x1.b4e3910f2ee78p-60, \
    0x1.0bbee679b4812p-68, -0x1.0f75c26b7607ap-77, 0x1.cf00fee5cc064p-87, \
    -0x1.50ceac4305121p-96, 0x1.a7068b49b59e1p-106, -0x1.d083ea0252315p-116, \
    0x1.b44a47ccd948cp-126

#define Y1_NEAR /* error 2^-66.3 */ \
    0x1.21d516f81acf6p-4, -0x1.f26fddceafd0ep-8, 0x1.7edab31507d03p-16, \
    0x1.e16d7a1d07b70p-18, -0x1.923952d7c42a6p-23, 0x1.41bb6917b15d2p-29, \
    -0x1.4198f92a31f28p-36, 0x1.c097bb98fe302p-44, -0x1.d1604f9ccafffp-52, \
    0x1.76c164b7f48c7p-60, -0x1.e35169de1afd5p-69, 0x1.ff34fd2db5512p-78, \
    -0x1.c3f1d9557ff32p-87, 0x1.532ea3c525a7fp-96, -0x1.b5d34d2cdee38p-106, \
    0x1.ed24eaea0ba3cp-116, -0x1.e5978dc31f5afp-126

#define BESSEL1_P /* error 2^-55.6 */ \
    0x1.20dd750429b6dp-1, 0x1.0ecf9db3e3969p-4, -0x1.4d3976df2b1bap-4, \
    0x1.86e315e19840ep-2, -0x1.f10e6d9631126p+1, 0x1.11772d66add14p+6, \
    -0x1.c1b80dfe969cep+10, 0x1.d389a135ecdfep+15, -0x1.f0c3916fcde16p+20, \
    0x1.b391b6d796682p+25, -0x1.fe75b2605c868p+29, 0x1.1dd678e72af2ep+33

#define BESSEL1_Q /* error 2^-57.7 */ \
    0x1.b14c2f863e904p-3, -0x1.d9eb53f9f8a8bp-5, 0x1.40ba80cbec51ap-3, \
    -0x1.1fed6c6257f8cp+0, 0x1.ebb5d8a689f37p+3, -0x1.51f49b8344177p+8, \
    0x1.46a9183e14581p+13, -0x1.7591176e1e30cp+18, 0x1.9c127dbef6611p+23, \
    -0x1.69dff5ef61e9bp+28, 0x1.a15a6ec3d6ea1p+32, -0x1.c8a43db0ef8bep+35

#define I1_NEAR /* error 2^-68.1 */ \
    0x1.0000000000000p-3, 0x1.5555555555555p-8, 0x1.c71c71c71c71cp-14, \
    0x1.6c16c16c16c26p-20, 0x1.845c8a0ce4edap-27, 0x1.27e4fb778d597p-34, \
    0x1.522a43f5ed267p-42, 0x1.2c9758e3653c7p-50, 0x1.ab81e97c76527p-59, \
    0x1.f176aca280538p-68, 0x1.e2623798395d0p-77, 0x1.8bdcb6408dd3ep-86, \
    0x1.15e96cd8a6e50p-95, 0x1.588af1b52818ap-105, 0x1.43231b7946846p-115, \
    0x1.fc899770de3c2p-125

#define I1_FAR /* error 2^-55.1 */ \
    0x1.9884533d43651p-2, -0x1.32633e6df2fc7p-3, -0x1.7efc0e0465223p-5, \
    -0x1.4f1c8fef47230p-5, -0x1.d7429c43ae80cp-5, -0x1.c2bd57985775cp-4, \
    -0x1.9dac5c70cbf6dp-2, 0x1.cf63cb2e9e408p+3, -0x1.26f617691281cp+10, \
    0x1.fe73d3ffa6fb0p+15, -0x1.4ae9c4eeee19bp+21, 0x1.47db5a5a8c435p+26, \
    -0x1.f79b324015ab6p+30, 0x1.2e3625751cf9ep+35, -0x1.1c3926fecd583p+39, \
    0x1.a22b2b3294ad1p+42, -0x1.ddfe34bbee25dp+45, 0x1.a31ee4ad37a97p+48, \
    -0x1.140b6f009406bp+51, 0x1.07f5c71d3e05ep+53, -0x1.59b4772ada8f4p+54, \
    0x1.153b8e8d31930p+55, -0x1.9a9e7b8b036c3p+54
