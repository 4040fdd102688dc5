#include "core/imaging/dicom_source.h"

#include <QHash>

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdicent.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/oflog.h>

#include <mutex>

namespace pupil {
namespace {

/// Files with implicit types need a dictionary, which DCMTK seeks where it was built. It gets the entries
/// that are read here in its place, so that an installation needs no data file.
void setUpDcmtk() {
    const std::vector<std::pair<DcmEVR, std::vector<DcmTagKey>>> types{
        {EVR_CS, {DCM_SpecificCharacterSet, DCM_Modality, DCM_PhotometricInterpretation}},
        {EVR_LO, {DCM_SeriesDescription, DCM_PatientID}},
        {EVR_UI, {DCM_MediaStorageSOPClassUID, DCM_TransferSyntaxUID, DCM_SOPClassUID}},
        {EVR_IS, {DCM_NumberOfFrames}},
        {EVR_UL, {DCM_TemporalPositionIndex, DCM_TotalPixelMatrixColumns}},
        {EVR_DS,
         {DCM_FrameTime, DCM_FrameTimeVector, DCM_ImagerPixelSpacing, DCM_PixelSpacing, DCM_WindowCenter,
          DCM_WindowWidth, DCM_RescaleIntercept, DCM_RescaleSlope}},
        {EVR_US,
         {DCM_SamplesPerPixel, DCM_PlanarConfiguration, DCM_Rows, DCM_Columns, DCM_BitsAllocated,
          DCM_BitsStored, DCM_HighBit, DCM_PixelRepresentation, DCM_LUTDescriptor,
          DCM_RedPaletteColorLookupTableDescriptor, DCM_GreenPaletteColorLookupTableDescriptor,
          DCM_BluePaletteColorLookupTableDescriptor}},
        {EVR_OW,
         {DCM_LUTData, DCM_RedPaletteColorLookupTableData, DCM_GreenPaletteColorLookupTableData,
          DCM_BluePaletteColorLookupTableData}},
        {EVR_SQ,
         {DCM_ModalityLUTSequence, DCM_VOILUTSequence, DCM_SharedFunctionalGroupsSequence,
          DCM_PerFrameFunctionalGroupsSequence, DCM_PixelMeasuresSequence, DCM_FrameContentSequence,
          DCM_PixelValueTransformationSequence, DCM_FrameVOILUTSequence}},
        {EVR_OF, {DCM_FloatPixelData}},
        {EVR_OD, {DCM_DoubleFloatPixelData}},
        {EVR_px, {DCM_PixelData}}};
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    DcmDataDictionary& dictionary = dcmDataDict.wrlock();
    dictionary.reloadDictionaries(OFFalse, OFFalse);
    for (const auto& [type, tags] : types) {
        for (const DcmTagKey& tag : tags) {
            dictionary.addEntry(new DcmDictEntry(tag.getGroup(), tag.getElement(), type, "Known", 1,
                                                 DcmVariableVM, "DICOM", OFFalse, nullptr));
        }
    }
    dcmDataDict.wrunlock();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    DcmRLEDecoderRegistration::registerCodecs();
}

QList<quint16> wordsOf(DcmItem& item, const DcmTagKey& tag) {
    DcmElement* element = nullptr;
    if (item.findAndGetElement(tag, element).bad() || element->getLength() > 2 << 16) {
        return {};
    }
    QList<quint16> words(element->getLength() / 2);
    const bool isRead =
        element->getPartialValue(words.data(), 0, static_cast<Uint32>(2 * words.size())).good();
    return isRead ? words : QList<quint16>();
}

DicomSource::Table tableOf(DcmItem& item, const DcmTagKey& descriptorTag, const DcmTagKey& dataTag) {
    const QList<quint16> descriptor = wordsOf(item, descriptorTag);
    if (descriptor.size() != 3) {
        return {};
    }
    DicomSource::Table table{.first = descriptor[1],
                             .bits = std::clamp<int>(descriptor[2], 8, 16),
                             .entries = wordsOf(item, dataTag)};
    const int count = descriptor[0] == 0 ? 1 << 16 : descriptor[0];
    if (table.bits == 8 && table.entries.size() == (count + 1) / 2) {
        QList<quint16> bytes;
        for (const quint16 pair : std::as_const(table.entries)) {
            bytes << (pair & 0xff) << (pair >> 8);
        }
        table.entries = bytes;
    }
    table.entries = table.entries.mid(0, count);
    return table;
}

class DcmtkFile : public DicomSource {
public:
    explicit DcmtkFile(const char* path) {
        // Long values, and so the pixels, stay in the file until they are asked for.
        if (!succeeds(m_file.loadFile(path))) {
            return;
        }
        hasFloats = data().findAndGetElement(DCM_FloatPixelData, m_pixels).good() ||
                    data().findAndGetElement(DCM_DoubleFloatPixelData, m_pixels).good();
        hasPixels = hasFloats || data().findAndGetElement(DCM_PixelData, m_pixels).good();
        data().findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, m_shared);
        if (DcmSequenceOfItems* frames = nullptr;
            data().findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, frames).good()) {
            for (DcmObject* item = nullptr; (item = frames->nextInContainer(item)) != nullptr;) {
                m_perFrame << static_cast<DcmItem*>(item);
            }
        }
        const E_TransferSyntax syntax = data().getOriginalXfer();
        auto* pixels = dynamic_cast<DcmPixelData*>(m_pixels);
        m_isCompressed =
            pixels != nullptr && pixels->getEncapsulatedRepresentation(syntax, nullptr, m_fragments).good();
        const QByteArray name = DcmXfer(syntax).getXferName();
        m_isJpeg2000 = m_isCompressed && name.contains("JPEG 2000");
        Uint16 bitsAllocated = 0;
        data().findAndGetUint16(DCM_BitsAllocated, bitsAllocated);
        // Programs disagree on the order of the halves of a big-endian sample of 32 bits.
        const bool isAmbiguous = syntax == EXS_BigEndianExplicit && !hasFloats && bitsAllocated > 16;
        if (isAmbiguous || (m_isCompressed && !m_isJpeg2000 &&
                            !DcmCodecList::canChangeCoding(syntax, EXS_LittleEndianExplicit))) {
            unknownSyntax = QString::fromLatin1(name);
        }
    }

    QByteArray text(DicomTag tag, int frame) override {
        const DcmTagKey key(std::to_underlying(tag) >> 16, std::to_underlying(tag) & 0xffff);
        OFString value;
        for (DcmItem* groups : {m_perFrame.value(frame), m_shared}) {
            if (groups != nullptr && groups->findAndGetOFStringArray(key, value, OFTrue).good()) {
                return value.c_str();
            }
        }
        data().findAndGetOFStringArray(key, value);
        return value.c_str();
    }

    Table table(DicomLut lut) override {
        if (lut == DicomLut::Modality || lut == DicomLut::Voi) {
            DcmItem* item = nullptr;
            data().findAndGetSequenceItem(lut == DicomLut::Voi ? DCM_VOILUTSequence : DCM_ModalityLUTSequence,
                                          item);
            return item != nullptr ? tableOf(*item, DCM_LUTDescriptor, DCM_LUTData) : Table();
        }
        const auto ofColour = [lut](const DcmTagKey& red) {
            return DcmTagKey(red.getGroup(), red.getElement() + std::to_underlying(lut));
        };
        return tableOf(data(), ofColour(DCM_RedPaletteColorLookupTableDescriptor),
                       ofColour(DCM_RedPaletteColorLookupTableData));
    }

    Frame frame(int number) override {
        Frame frame{.isJpeg2000 = m_isJpeg2000, .photometric = text(DicomTag::Photometric, 0)};
        if (m_isJpeg2000) {
            frame.bytes = codestream(number);
        } else if (hasFloats) {
            frame.bytes = floats(number);
        } else {
            // With no offset table, only the frames before one tell at which fragment it begins.
            const bool isFound = decompress(number, frame);
            for (int before = 0; !isFound && m_isCompressed && number > 0 && before <= number; ++before) {
                if (!decompress(before, frame)) {
                    break;
                }
            }
        }
        return frame;
    }

private:
    DcmDataset& data() { return *m_file.getDataset(); }

    bool succeeds(const OFCondition& result) {
        problem = result.good() ? QString() : QString::fromLatin1(result.text());
        return result.good();
    }

    bool decompress(int number, Frame& frame) {
        Uint32 length = 0;
        Uint32 fragment = m_firstFragments.value(number);
        OFString photometric;
        frame.bytes.clear();
        if (!succeeds(m_pixels->getUncompressedFrameSize(&data(), length, !m_isCompressed)) ||
            !std::in_range<int>(length) ||
            (!m_isCompressed && qint64{length} * (number + 1) > m_pixels->getLength())) {
            return false;
        }
        QByteArray bytes(length + length % 2, '\0');
        if (!succeeds(m_pixels->getUncompressedFrame(&data(), number, fragment, bytes.data(),
                                                     static_cast<Uint32>(bytes.size()), photometric))) {
            return false;
        }
        m_firstFragments[number + 1] = fragment;
        bytes.resize(length);
        frame = {.bytes = bytes, .photometric = photometric.c_str()};
        return true;
    }

    QByteArray floats(int number) {
        const Uint32 length = m_pixels->getLength() / std::max(1, text(DicomTag::Frames, 0).toInt());
        QByteArray bytes(length, '\0');
        return succeeds(m_pixels->getPartialValue(bytes.data(), number * length, length)) ? bytes
                                                                                          : QByteArray();
    }

    static bool beginsCodestream(DcmPixelItem& fragment) {
        QByteArray head(8, '\0');
        fragment.getPartialValue(head.data(), 0, 8);
        return head.startsWith("\xff\x4f\xff\x51") || head.endsWith("jP  ");
    }

    QByteArray codestream(int number) {
        if (m_codestreams.isEmpty()) {
            // The first item is the offset table.
            for (DcmObject* item = m_fragments->nextInContainer(nullptr);
                 item != nullptr && (item = m_fragments->nextInContainer(item)) != nullptr;) {
                auto* fragment = static_cast<DcmPixelItem*>(item);
                if (m_codestreams.isEmpty() || beginsCodestream(*fragment)) {
                    m_codestreams.emplaceBack();
                }
                m_codestreams.last() << fragment;
            }
        }
        QByteArray bytes;
        for (DcmPixelItem* fragment : m_codestreams.value(number)) {
            QByteArray part(fragment->getLength(), '\0');
            if (!succeeds(fragment->getPartialValue(part.data(), 0, fragment->getLength()))) {
                return {};
            }
            bytes += part;
        }
        return bytes;
    }

    DcmFileFormat m_file;
    DcmElement* m_pixels = nullptr;
    DcmItem* m_shared = nullptr;
    QList<DcmItem*> m_perFrame;
    bool m_isCompressed = false;
    bool m_isJpeg2000 = false;
    DcmPixelSequence* m_fragments = nullptr;
    QHash<int, Uint32> m_firstFragments;
    QList<QList<DcmPixelItem*>> m_codestreams;
};

} // namespace
} // namespace pupil

extern "C" Q_DECL_EXPORT pupil::DicomSource* pupilOpenDicom(const char* file) {
    static std::once_flag once;
    std::call_once(once, pupil::setUpDcmtk);
    return new pupil::DcmtkFile(file);
}
