#include "image/codec/gdcm.h"

#include <fstream>
#include <gdcmJPEGCodec.h>
#include <gdcmPixmapReader.h>
#include <gdcmSequenceOfFragments.h>
#include <iterator>
#include <memory>
#include <vector>

/* An exception that escapes ends the codec, which the library reports as a damaged file. */
struct gdcm_file {
    gdcm::PixmapReader reader; /* ImageReader adds a geometry, and aborts on tags that it finds odd */
    std::vector<gdcm::SmartPointer<gdcm::SequenceOfItems>> sequences; /* some are parsed on demand */
};

namespace {

using Photometric = gdcm::PhotometricInterpretation;

gdcm::Tag tag_of(uint32_t tag) {
    return {static_cast<uint16_t>(tag >> 16), static_cast<uint16_t>(tag)};
}

const gdcm::DataElement *element_of(const gdcm_set *set, uint32_t tag) {
    const auto *data = reinterpret_cast<const gdcm::DataSet *>(set);
    return data && data->FindDataElement(tag_of(tag)) ? &data->GetDataElement(tag_of(tag)) : nullptr;
}

gdcm_colours colours_of(const gdcm::Pixmap &image) {
    switch (image.GetPhotometricInterpretation()) {
    case Photometric::MONOCHROME2:
        return GDCM_GREY;
    case Photometric::MONOCHROME1:
        return GDCM_INVERSE;
    case Photometric::PALETTE_COLOR:
        return GDCM_PALETTE;
    case Photometric::RGB:
    case Photometric::YBR_ICT: /* JPEG 2000 undoes its own two transforms */
    case Photometric::YBR_RCT:
        return GDCM_RGB;
    case Photometric::YBR_FULL:
    case Photometric::YBR_FULL_422:
        return GDCM_YBR;
    default:
        return GDCM_OTHER;
    }
}

gdcm_layout layout_of(const gdcm::Pixmap &image) {
    const gdcm::PixelFormat &format = image.GetPixelFormat();
    gdcm_layout layout{};
    layout.width = image.GetDimension(0);
    layout.height = image.GetDimension(1);
    layout.frames = image.GetNumberOfDimensions() > 2 ? image.GetDimension(2) : 1;
    layout.channels = format.GetSamplesPerPixel();
    layout.bits_allocated = format.GetBitsAllocated();
    layout.bits_stored = format.GetBitsStored();
    layout.is_signed = format.GetPixelRepresentation() == 1;
    layout.planar = image.GetPlanarConfiguration() == 1;
    layout.rle = image.GetTransferSyntax() == gdcm::TransferSyntax::RLELossless;
    layout.big_endian = image.GetTransferSyntax() == gdcm::TransferSyntax::ExplicitVRBigEndian;
    layout.deflated = image.GetTransferSyntax() == gdcm::TransferSyntax::DeflatedExplicitVRLittleEndian;
    layout.colours = colours_of(image);
    layout.size = image.GetBufferLength();
    return layout;
}

/* GDCM pads a short file with zeros and clears the stream's error, so the stream itself must notice. A whole
 * file ends with a look for one more tag, which is no more than four bytes. */
class watched_file : public std::filebuf {
  public:
    bool ran_short() const {
        return last_was_short;
    }

  protected:
    std::streamsize xsgetn(char *bytes, std::streamsize wanted) override {
        std::streamsize got = std::filebuf::xsgetn(bytes, wanted);
        last_was_short = wanted > 4 ? got < wanted : last_was_short;
        return got;
    }

  private:
    bool last_was_short = false;
};

} // namespace

gdcm_file *gdcm_open_dicom(const char *path, gdcm_layout *layout) {
    auto file = std::make_unique<gdcm_file>();
    watched_file source;
    source.open(path, std::ios::in | std::ios::binary);
    std::istream stream(&source);
    file->reader.SetStream(stream);
    if (!file->reader.Read())
        return nullptr;
    const gdcm::Pixmap &image = file->reader.GetPixmap();
    *layout = layout_of(image);
    const gdcm::ByteValue *plain = image.GetDataElement().GetByteValue();
    bool halved = image.GetPhotometricInterpretation() == Photometric::YBR_FULL_422;
    uint64_t samples =
        uint64_t{layout->width} * layout->height * layout->frames * (halved ? 2 : layout->channels);
    bool too_few = plain && !image.GetTransferSyntax().IsEncapsulated() &&
                   plain->GetLength() < samples * layout->bits_allocated / 8;
    layout->cut_short = too_few || (source.ran_short() && !layout->deflated);
    return file.release();
}

gdcm_file *gdcm_open_jpeg(const char *path, gdcm_layout *layout) {
    auto file = std::make_unique<gdcm_file>();
    std::ifstream stream(path, std::ios::binary);
    const std::string bytes{std::istreambuf_iterator<char>(stream), {}};
    stream.seekg(0);
    gdcm::JPEGCodec codec;
    gdcm::TransferSyntax syntax;
    codec.SetPixelFormat(gdcm::PixelFormat::UINT16); /* a first guess, which the header corrects */
    if (!codec.GetHeaderInfo(stream, syntax))
        return nullptr;

    gdcm::Fragment fragment;
    fragment.SetByteValue(bytes.data(), static_cast<uint32_t>(bytes.size()));
    gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
    fragments->AddFragment(fragment);
    gdcm::Pixmap &image = file->reader.GetPixmap();
    image.GetDataElement().SetValue(*fragments);
    image.SetNumberOfDimensions(2);
    image.SetDimension(0, codec.GetDimensions()[0]);
    image.SetDimension(1, codec.GetDimensions()[1]);
    image.SetPixelFormat(codec.GetPixelFormat());
    image.SetPhotometricInterpretation(codec.GetPhotometricInterpretation());
    image.SetTransferSyntax(syntax);
    *layout = layout_of(image);
    /* The end-of-image marker must follow the last start of a scan. */
    layout->cut_short = bytes.find("\xff\xd9", bytes.rfind("\xff\xda")) == std::string::npos;
    return file.release();
}

void gdcm_close(gdcm_file *file) {
    delete file;
}

bool gdcm_decode(gdcm_file *file, void *pixels) {
    return file->reader.GetPixmap().GetBuffer(static_cast<char *>(pixels));
}

bool gdcm_apply_palette(gdcm_file *file, const void *indices, size_t size, void *rgb) {
    return file->reader.GetPixmap().GetLUT().Decode(static_cast<char *>(rgb), 3 * size,
                                                    static_cast<const char *>(indices), size);
}

const gdcm_set *gdcm_root(gdcm_file *file) {
    return reinterpret_cast<const gdcm_set *>(&file->reader.GetFile().GetDataSet());
}

const gdcm_set *gdcm_item(gdcm_file *file, const gdcm_set *set, uint32_t tag, size_t index) {
    const gdcm::DataElement *element = element_of(set, tag);
    if (!element)
        return nullptr;
    file->sequences.push_back(element->GetValueAsSQ());
    const gdcm::SequenceOfItems *items = file->sequences.back();
    if (!items || index >= items->GetNumberOfItems())
        return nullptr;
    return reinterpret_cast<const gdcm_set *>(&items->GetItem(index + 1).GetNestedDataSet());
}

const char *gdcm_value(const gdcm_set *set, uint32_t tag, size_t *size) {
    const gdcm::DataElement *element = element_of(set, tag);
    const gdcm::ByteValue *value = element ? element->GetByteValue() : nullptr;
    *size = value ? static_cast<size_t>(value->GetLength()) : 0;
    return *size ? value->GetPointer() : nullptr;
}
