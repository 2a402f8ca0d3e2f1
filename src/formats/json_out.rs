//! What the writers of JSON share.

/// Appends JSON to a buffer. Only [`Json::string`] takes text from records.
pub trait Json {
    fn raw(&mut self, json: &str);
    fn int(&mut self, number: impl itoa::Integer);
    fn string(&mut self, text: &str);
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, item: impl FnMut(&mut Self, T));
}

impl Json for Vec<u8> {
    #[inline]
    fn raw(&mut self, json: &str) {
        self.extend_from_slice(json.as_bytes());
    }

    #[inline]
    fn int(&mut self, number: impl itoa::Integer) {
        self.raw(itoa::Buffer::new().format(number));
    }

    fn string(&mut self, text: &str) {
        serde_json::to_writer(self, text).expect("a string always fits a Vec");
    }

    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        self.push(b'[');
        for (index, value) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(b',');
            }
            item(self, value);
        }
        self.push(b']');
    }
}
