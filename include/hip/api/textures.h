/* Texture and surface objects, and the older texture references. */
#ifndef ROSEHIP_API_TEXTURES_H
#define ROSEHIP_API_TEXTURES_H

#include <hip/api/arrays.h>

__HIP_BEGIN_API

#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC

#define HIP_TRSA_OVERRIDE_FORMAT 0x01
#define HIP_TRSF_READ_AS_INTEGER 0x01
#define HIP_TRSF_NORMALIZED_COORDINATES 0x02
#define HIP_TRSF_SRGB 0x10

#define HIP_IMAGE_OBJECT_SIZE_DWORD 12
#define HIP_SAMPLER_OBJECT_SIZE_DWORD 8
#define HIP_SAMPLER_OBJECT_OFFSET_DWORD 12
#define HIP_TEXTURE_OBJECT_SIZE_DWORD 20

typedef struct __hip_texture *hipTextureObject_t;
typedef struct __hip_surface *hipSurfaceObject_t;

typedef enum hipTextureAddressMode {
    hipAddressModeWrap,
    hipAddressModeClamp,
    hipAddressModeMirror,
    hipAddressModeBorder
} hipTextureAddressMode;

typedef enum hipTextureFilterMode { hipFilterModePoint, hipFilterModeLinear } hipTextureFilterMode;

typedef enum hipTextureReadMode {
    hipReadModeElementType,
    hipReadModeNormalizedFloat
} hipTextureReadMode;

typedef enum hipSurfaceBoundaryMode {
    hipBoundaryModeZero,
    hipBoundaryModeTrap,
    hipBoundaryModeClamp
} hipSurfaceBoundaryMode;

typedef enum hipResourceType {
    hipResourceTypeArray,
    hipResourceTypeMipmappedArray,
    hipResourceTypeLinear,
    hipResourceTypePitch2D
} hipResourceType;

typedef enum hipResourceViewFormat {
    hipResViewFormatNone,
    hipResViewFormatUnsignedChar1,
    hipResViewFormatUnsignedChar2,
    hipResViewFormatUnsignedChar4,
    hipResViewFormatSignedChar1,
    hipResViewFormatSignedChar2,
    hipResViewFormatSignedChar4,
    hipResViewFormatUnsignedShort1,
    hipResViewFormatUnsignedShort2,
    hipResViewFormatUnsignedShort4,
    hipResViewFormatSignedShort1,
    hipResViewFormatSignedShort2,
    hipResViewFormatSignedShort4,
    hipResViewFormatUnsignedInt1,
    hipResViewFormatUnsignedInt2,
    hipResViewFormatUnsignedInt4,
    hipResViewFormatSignedInt1,
    hipResViewFormatSignedInt2,
    hipResViewFormatSignedInt4,
    hipResViewFormatHalf1,
    hipResViewFormatHalf2,
    hipResViewFormatHalf4,
    hipResViewFormatFloat1,
    hipResViewFormatFloat2,
    hipResViewFormatFloat4,
    hipResViewFormatUnsignedBlockCompressed1,
    hipResViewFormatUnsignedBlockCompressed2,
    hipResViewFormatUnsignedBlockCompressed3,
    hipResViewFormatUnsignedBlockCompressed4,
    hipResViewFormatSignedBlockCompressed4,
    hipResViewFormatUnsignedBlockCompressed5,
    hipResViewFormatSignedBlockCompressed5,
    hipResViewFormatUnsignedBlockCompressed6H,
    hipResViewFormatSignedBlockCompressed6H,
    hipResViewFormatUnsignedBlockCompressed7
} hipResourceViewFormat;

/* The memory that a texture or surface reads. */
typedef struct hipResourceDesc {
    hipResourceType resType;
    union {
        struct {
            hipArray_t array;
        } array;
        struct {
            hipMipmappedArray_t mipmap;
        } mipmap;
        struct {
            void *devPtr;
            hipChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            hipChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
} hipResourceDesc;

typedef struct hipResourceViewDesc {
    hipResourceViewFormat format;
    size_t width, height, depth;
    unsigned int firstMipmapLevel, lastMipmapLevel;
    unsigned int firstLayer, lastLayer;
} hipResourceViewDesc;

/* How a texture is sampled. */
typedef struct hipTextureDesc {
    hipTextureAddressMode addressMode[3];
    hipTextureFilterMode filterMode;
    hipTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned int maxAnisotropy;
    hipTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
} hipTextureDesc;

typedef struct textureReference {
    int normalized;
    hipTextureReadMode readMode;
    hipTextureFilterMode filterMode;
    hipTextureAddressMode addressMode[3];
    hipChannelFormatDesc channelDesc;
    int sRGB;
    unsigned int maxAnisotropy;
    hipTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    hipTextureObject_t textureObject;
    int numChannels;
    hipArray_Format format;
} textureReference;

typedef textureReference *hipTexRef;

typedef struct surfaceReference {
    hipSurfaceObject_t surfaceObject;
} surfaceReference;

/* The same descriptions in the driver API's spelling. */
typedef enum HIPaddress_mode_enum {
    HIP_TR_ADDRESS_MODE_WRAP,
    HIP_TR_ADDRESS_MODE_CLAMP,
    HIP_TR_ADDRESS_MODE_MIRROR,
    HIP_TR_ADDRESS_MODE_BORDER
} HIPaddress_mode;

typedef enum HIPfilter_mode_enum {
    HIP_TR_FILTER_MODE_POINT,
    HIP_TR_FILTER_MODE_LINEAR
} HIPfilter_mode;

typedef enum HIPresourcetype_enum {
    HIP_RESOURCE_TYPE_ARRAY,
    HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY,
    HIP_RESOURCE_TYPE_LINEAR,
    HIP_RESOURCE_TYPE_PITCH2D
} HIPresourcetype,
    hipResourcetype;

typedef enum HIPresourceViewFormat_enum {
    HIP_RES_VIEW_FORMAT_NONE,
    HIP_RES_VIEW_FORMAT_UINT_1X8,
    HIP_RES_VIEW_FORMAT_UINT_2X8,
    HIP_RES_VIEW_FORMAT_UINT_4X8,
    HIP_RES_VIEW_FORMAT_SINT_1X8,
    HIP_RES_VIEW_FORMAT_SINT_2X8,
    HIP_RES_VIEW_FORMAT_SINT_4X8,
    HIP_RES_VIEW_FORMAT_UINT_1X16,
    HIP_RES_VIEW_FORMAT_UINT_2X16,
    HIP_RES_VIEW_FORMAT_UINT_4X16,
    HIP_RES_VIEW_FORMAT_SINT_1X16,
    HIP_RES_VIEW_FORMAT_SINT_2X16,
    HIP_RES_VIEW_FORMAT_SINT_4X16,
    HIP_RES_VIEW_FORMAT_UINT_1X32,
    HIP_RES_VIEW_FORMAT_UINT_2X32,
    HIP_RES_VIEW_FORMAT_UINT_4X32,
    HIP_RES_VIEW_FORMAT_SINT_1X32,
    HIP_RES_VIEW_FORMAT_SINT_2X32,
    HIP_RES_VIEW_FORMAT_SINT_4X32,
    HIP_RES_VIEW_FORMAT_FLOAT_1X16,
    HIP_RES_VIEW_FORMAT_FLOAT_2X16,
    HIP_RES_VIEW_FORMAT_FLOAT_4X16,
    HIP_RES_VIEW_FORMAT_FLOAT_1X32,
    HIP_RES_VIEW_FORMAT_FLOAT_2X32,
    HIP_RES_VIEW_FORMAT_FLOAT_4X32,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC1,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC2,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC3,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC4,
    HIP_RES_VIEW_FORMAT_SIGNED_BC4,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC5,
    HIP_RES_VIEW_FORMAT_SIGNED_BC5,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC6H,
    HIP_RES_VIEW_FORMAT_SIGNED_BC6H,
    HIP_RES_VIEW_FORMAT_UNSIGNED_BC7
} HIPresourceViewFormat;

typedef struct HIP_RESOURCE_DESC_st {
    HIPresourcetype resType;
    union {
        struct {
            hipArray_t hArray;
        } array;
        struct {
            hipMipmappedArray_t hMipmappedArray;
        } mipmap;
        struct {
            hipDeviceptr_t devPtr;
            hipArray_Format format;
            unsigned int numChannels;
            size_t sizeInBytes;
        } linear;
        struct {
            hipDeviceptr_t devPtr;
            hipArray_Format format;
            unsigned int numChannels;
            size_t width, height, pitchInBytes;
        } pitch2D;
        struct {
            int reserved[32];
        } reserved;
    } res;
    unsigned int flags;
} HIP_RESOURCE_DESC;

typedef struct HIP_RESOURCE_VIEW_DESC_st {
    HIPresourceViewFormat format;
    size_t width, height, depth;
    unsigned int firstMipmapLevel, lastMipmapLevel;
    unsigned int firstLayer, lastLayer;
    unsigned int reserved[16];
} HIP_RESOURCE_VIEW_DESC;

typedef struct HIP_TEXTURE_DESC_st {
    HIPaddress_mode addressMode[3];
    HIPfilter_mode filterMode;
    unsigned int flags, maxAnisotropy;
    HIPfilter_mode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    float borderColor[4];
    int reserved[12];
} HIP_TEXTURE_DESC;

hipError_t hipCreateTextureObject(hipTextureObject_t *object, const hipResourceDesc *resource,
                                  const hipTextureDesc *sampling, const hipResourceViewDesc *view);
hipError_t hipDestroyTextureObject(hipTextureObject_t object);
hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc *resource, hipTextureObject_t object);
hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc *view,
                                               hipTextureObject_t object);
hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *sampling, hipTextureObject_t object);

hipError_t hipTexObjectCreate(hipTextureObject_t *object, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *sampling, const HIP_RESOURCE_VIEW_DESC *view);
hipError_t hipTexObjectDestroy(hipTextureObject_t object);
hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC *resource, hipTextureObject_t object);
hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *view, hipTextureObject_t object);
hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC *sampling, hipTextureObject_t object);

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *resource);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t object);

hipError_t hipGetTextureReference(const textureReference **ref, const void *symbol);
hipError_t hipModuleGetTexRef(textureReference **ref, hipModule_t module, const char *name);
hipError_t hipBindTexture(size_t *offset, const textureReference *ref, const void *ptr,
                          const hipChannelFormatDesc *format, size_t size __dparm(~0U));
hipError_t hipBindTexture2D(size_t *offset, const textureReference *ref, const void *ptr,
                            const hipChannelFormatDesc *format, size_t width, size_t height,
                            size_t pitch);
hipError_t hipBindTextureToArray(const textureReference *ref, hipArray_const_t array,
                                 const hipChannelFormatDesc *format);
hipError_t hipBindTextureToMipmappedArray(const textureReference *ref,
                                          hipMipmappedArray_const_t mipmap,
                                          const hipChannelFormatDesc *format);
hipError_t hipUnbindTexture(const textureReference *ref);
hipError_t hipGetTextureAlignmentOffset(size_t *offset, const textureReference *ref);

hipError_t hipTexRefGetAddress(hipDeviceptr_t *ptr, const textureReference *ref);
hipError_t hipTexRefSetAddress(size_t *offset, textureReference *ref, hipDeviceptr_t ptr,
                               size_t size);
hipError_t hipTexRefSetAddress2D(textureReference *ref, const HIP_ARRAY_DESCRIPTOR *shape,
                                 hipDeviceptr_t ptr, size_t pitch);
hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *mode, const textureReference *ref,
                                   int axis);
hipError_t hipTexRefSetAddressMode(textureReference *ref, int axis, hipTextureAddressMode mode);
hipError_t hipTexRefGetArray(hipArray_t *array, const textureReference *ref);
hipError_t hipTexRefSetArray(textureReference *ref, hipArray_const_t array, unsigned int flags);
hipError_t hipTexRefGetBorderColor(float *color, const textureReference *ref);
hipError_t hipTexRefSetBorderColor(textureReference *ref, float *color);
hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *mode, const textureReference *ref);
hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const textureReference *ref);
hipError_t hipTexRefSetFilterMode(textureReference *ref, hipTextureFilterMode mode);
hipError_t hipTexRefSetMipmapFilterMode(textureReference *ref, hipTextureFilterMode mode);
hipError_t hipTexRefGetFlags(unsigned int *flags, const textureReference *ref);
hipError_t hipTexRefSetFlags(textureReference *ref, unsigned int flags);
hipError_t hipTexRefGetFormat(hipArray_Format *format, int *channels, const textureReference *ref);
hipError_t hipTexRefSetFormat(textureReference *ref, hipArray_Format format, int channels);
hipError_t hipTexRefGetMaxAnisotropy(int *anisotropy, const textureReference *ref);
hipError_t hipTexRefSetMaxAnisotropy(textureReference *ref, unsigned int anisotropy);
hipError_t hipTexRefGetMipmapLevelBias(float *bias, const textureReference *ref);
hipError_t hipTexRefSetMipmapLevelBias(textureReference *ref, float bias);
hipError_t hipTexRefGetMipmapLevelClamp(float *lowest, float *highest, const textureReference *ref);
hipError_t hipTexRefSetMipmapLevelClamp(textureReference *ref, float lowest, float highest);
hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *mipmap, const textureReference *ref);
hipError_t hipTexRefSetMipmappedArray(textureReference *ref, hipMipmappedArray_t mipmap,
                                      unsigned int flags);

__HIP_END_API

#endif
