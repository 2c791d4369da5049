// The page's code is checked together with the workers whose types it borrows, and this is all that the DOM lacks.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
