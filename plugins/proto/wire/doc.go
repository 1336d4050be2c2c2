// Package wire holds what the two ends of the plugin protocol share: the
// settings of the connection, and the translation of core's types to messages
// and back. Plugin authors use package sdk instead.
//
// A message shares its arrays with the value that it was made from, and a
// decoded value shares them with its message.
package wire
